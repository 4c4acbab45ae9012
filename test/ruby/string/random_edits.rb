# Random edits and reads of long Strings, which change how they are stored as they go. Each is checked against a fresh copy.
PIECES = ["a", "bc, ", "é", "東京", "😀", " ", "\n", "word " * 9, "ünï " * 40, "x" * 700].freeze

def fresh(text) = text.bytes.pack("C*").force_encoding(text.encoding)

def edit(text, random, pieces)
  piece = pieces[random.rand(pieces.size)]
  at = random.rand(text.size + 1)
  case random.rand(16)
  when 0..4 then text << piece
  when 5 then text.insert(at, piece)
  when 6 then text.slice!(0, random.rand(40))
  when 7 then text.slice!(-1)
  when 8 then text[at, random.rand(3)] = piece
  when 9 then text.prepend(piece)
  when 10 then text.setbyte(text.byteindex("a") || next_a(text), 98)
  when 11 then text.sub!(/\A../m, piece)
  when 12 then text.replace(text[random.rand(9)..] || "")
  when 13 then text.replace("#{text}#{piece}#{at}" + piece)
  when 14 then text.chomp!(piece)
  else text.slice!(at, 900)
  end
end

def next_a(text) = (text << "a").bytesize - 1

def read(text, random)
  at = random.rand(text.size + 2)
  case random.rand(9)
  when 0 then text[at]
  when 1 then text[at, 70]
  when 2 then text[-random.rand(90)..]
  when 3 then text.index(" ", at)
  when 4 then text.rindex("a", at)
  when 5 then [text.size, text.ascii_only? || text.size == text.bytesize, text.valid_encoding?]
  when 6 then text[3..]&.then { [it.size, it.ascii_only?] }
  when 7 then [text.count("a"), text.count("\0"), text.sum(32), text.end_with?("é"), text != "a"]
  else text.center(text.size + 3, "*").reverse.then { [it.size, it[1]] }
  end
end

[PIECES, PIECES.select(&:ascii_only?), PIECES.first(7)].each_with_index do |pieces, seed|
  random = Random.new(seed)
  text = +"start" * 300
  sum = 0
  900.times do |step|
    edit(text, random, pieces)
    sum = (sum * 31 + read(text, random).inspect.sum) % 1_000_000_007
    puts "differs at #{step}" if step % 150 == 0 && [text.hash, text.size] != fresh(text).then { [it.hash, it.size] }
  end
  p [sum, text.size, text.bytesize]
end

broken = ("é" * 600).byteslice(0..-2)
p [broken.size, broken.valid_encoding?, broken[599]]
broken << "\xA9"
p [broken.size, broken.valid_encoding?, broken[599]]
p ["abc".encode("UTF-16LE") + "", "".encode("UTF-16LE") + "abc"].map { [it.encoding, it.size] }
p [0, 9, 999, 1000, 1005, 1_000_000, 2**31 - 1, 2**31, -1000].map { |n| [10, 2, 16, 36].map { n.to_s(it) } << "#{n}" }
p ["caf\xE9 \x80".dup.force_encoding("Windows-1252").encode("UTF-8"), "é😀".encode("UTF-16LE").encode("UTF-8"), "é".encode("ISO-8859-1")]
"\x81".dup.force_encoding("Windows-1252").encode("UTF-8") rescue puts $!.message
"😀".encode("Windows-1252") rescue puts $!.message

require "stringio"
output = StringIO.new("".encode("US-ASCII"))
output << "a" << "é"
output.puts 1, :b, 2.5, ["c", nil]
p output.string, output.string.encoding

require "strscan"
scanner = StringScanner.new(+"")
p 600.times.sum { |n| (scanner << "é#{n} ").then { scanner.scan(/(\S)\d+/).size + scanner[1].size + scanner.skip(" ") + scanner.pre_match.size } }

random = Random.new(9)
p(Array.new(300) do |size|
  text = Array.new(size == 299 ? 70_001 : size) { "aab  c\0\xFF".b[random.rand(8)] }.join.b
  grown = "".b.tap { |out| text.each_byte { out << it } }
  results = [text.squeeze, text.squeeze(" \0"), text.tr("a-b\0", "x\xFEy".b), text.delete("b"), text.reverse, grown, [text].pack("m")]
  results.sum { it.sum(32) + it.size + it.index("c").to_i } + text.count("\0") + text.count("a-b") + [text].pack("m").unpack1("m").size
end.sum)
