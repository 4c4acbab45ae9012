p 2147483648, -9007199254740993, 0xffff_ffff_ffff_ffff_ff, -0.0, 1e400, 1.5r, 2i, 3ri, ?a, (1..), (..2.5)
p "a" "b#{1}" 'c', :"x#{1 + 1}", %w[a b], %I[a#{1} b], "\xff".b, "\u00e9".encoding, :é.encoding, :a.encoding
p({ "a": 1, "b" => 2, **{ c: 3 }, d: 4 })
puts <<~ONE, <<-'TWO'
  first #{1 + 1}
    second
ONE
  raw #{}
  TWO
p __LINE__, __ENCODING__, __method__, File.basename(__FILE__)
p Array.new(2) { |n| /a#{n}/o }, /a#{"b"}/mix, /é/.encoding, /a/n.options
if /(?<year>\d+)-(?<month>\d+)?/ =~ "in 2024-"
  p year, month, $1, $&, $`, $', $+
end
p "a".freeze.equal?("a".freeze), "a".frozen?, "#{}".frozen?
p eval("# frozen_string_literal: true\n['a'.frozen?, \"\#{1}\".frozen?]")
p eval("# encoding: iso-8859-1\n[__ENCODING__, '\xe9'.bytes]".b)

local = 1
def raises = raise("no")
p [defined?(local), defined?(@none), defined?(String), defined?(String::None), defined?(puts), defined?(1.none)]
p [defined?(yield), defined?(super), defined?(x = 1), defined?(nil), defined?(self), defined?([none]), defined?(a && b)]
p [defined?(raises.size), defined?($none), defined?($1), defined?($9), defined?(@@none), defined?(1 + 1)]

["1 +", "break", "def a; class B; end; end", "yield", "/[b-a]/"].each do |source|
  eval(source, binding, "bad.rb")
rescue SyntaxError => error
  puts error.message
end
END { puts "last" }
BEGIN { puts "first" }
__END__
not Ruby
