# Strings and numbers at every length and alignment, since both are handled a word at a time.
require "json"

random = Random.new(5)
pieces = ["a", "bc", "def", " ", "!", "#", "[", "]", "\"", "\\", "/", "\n", "\t", "\0", "\x1f", "\x7f", "é", "¢", "東", "😀", "plain words " * 3]
sum = 0
1500.times do |round|
  text = Array.new(round % 300 == 0 ? 1500 : random.rand(14)) { pieces[random.rand(pieces.size)] }.join
  [JSON.generate([text]), JSON.generate([text], ascii_only: true), JSON.pretty_generate({ text => text })].each do |json|
    sum = (sum * 31 + json.sum + json.size) % 1_000_000_007
    parsed = JSON.parse(json).to_a.flatten.last
    puts "differs: #{json}" unless parsed == text && parsed.ascii_only? == text.ascii_only? && parsed.size == text.size
  end
end
p sum

sum = 0
4000.times do
  digits = Array.new(1 + random.rand(23)) { random.rand(10) }.join
  text = "#{digits[0, 1 + random.rand(digits.size)].to_i}.#{digits.reverse[0, 1 + random.rand(digits.size)]}"
  values = [JSON.parse("-#{text}").abs, text.to_f, Float(text)]
  puts "differs: #{text}" if text.size < 19 && values.uniq.size > 1
  sum = (sum * 31 + [Float(text)].pack("G").unpack1("Q>")) % 1_000_000_007
end
p sum
p %w[9007199254740993.0 9007199254740992.5 0.30000000000000004 4503599627370496.50 4503599627370497.5].map { JSON.parse(it) }
p JSON.parse("[-0, -0.0, 999999999, 1000000000, -2147483648, 999999999999999, 9999999999999999, 1e2, 1.5E-2]")

# Keys are guessed from earlier documents.
%w[a ab abc abcd abcde abcdefg abcdefgh].each do |key|
  3.times { JSON.parse(%({"#{key}":1})) }
  p [key, "#{key}x", key.chop].flat_map { JSON.parse(%({"#{it}":1})).keys }
  JSON.parse(%({"#{key})) rescue p $!.class
end

puts JSON.generate({ state: :open, 1 => :é }), JSON.generate({ 1 => 2, 3 => nil })
puts JSON.pretty_generate([[1, { a: [] }]], indent: "\t"), JSON.pretty_generate([[true, false]], indent: "   ")
class Symbol
  def to_json(*) = %("symbol #{self}")
end
puts JSON.generate([:a])
