require "ripper"

source = <<~'RUBY'
  expect { x += 1 }.to change { x  * 2 }.by(1, # why
    :b) \
    + call(<<~TEXT, "é#{1}")
    body
  TEXT
RUBY
Ripper.lex(source).each { p it.first(3) }
p Ripper.sexp(source), Ripper.sexp("1 +"), Ripper.tokenize("a = %w[b c] "), Ripper.lex("a.b").map(&:last)

class Names < Ripper::Filter
  def on_ident(token, names) = names << token
end
p Names.new(source).parse([])

require "prism"
p Prism.parse("1 + 2").value.statements.body.first.name, Prism.parse_success?("def"), Prism::StringQuery.new("Abc").constant?
