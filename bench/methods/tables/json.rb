require "json"

module Inputs
  def records(n) = words(n).map { |word| { "id" => word.sum, "name" => word, "tags" => %w[a b], "ok" => true } }
  def options(n) = symbols(n).map { |name| { name:, level: 1 } }
  def wide(n) = words(n).each_with_index.to_h
  def accented(n) = words(n).map { |word| "#{word} déjà vu 東京" }
  def letter(n) = [words(n).join(" and \"so\" on, at some length\n")]
  def records_text(n) = JSON.generate(records(n))
  def pretty_text(n) = JSON.pretty_generate(records(n))
  def wide_text(n) = JSON.generate(wide(n))
  def floats_text(n) = JSON.generate(floats(n))
  def accented_text(n) = JSON.generate(accented(n))
  def escaped_text(n) = JSON.generate(accented(n), ascii_only: true)
  def letter_text(n) = JSON.generate(letter(n))
end
__END__
JSON.generate               JSON.generate(records)
JSON.generate Symbols       JSON.generate(options)
JSON.generate wide          JSON.generate(wide)
JSON.generate Floats        JSON.generate(floats).size > n
JSON.generate non-ASCII     JSON.generate(accented)
JSON.generate long          JSON.generate(letter)
JSON.pretty_generate        JSON.pretty_generate(records)
JSON.parse                  JSON.parse(records_text).size
JSON.parse Symbols          JSON.parse(records_text, symbolize_names: true).size
JSON.parse pretty           JSON.parse(pretty_text).size
JSON.parse wide             JSON.parse(wide_text).size
JSON.parse Floats           JSON.parse(floats_text).size
JSON.parse non-ASCII        JSON.parse(accented_text).size
JSON.parse escapes          JSON.parse(escaped_text).size
JSON.parse long             JSON.parse(letter_text).size
