# The edges of the quick ways through case mapping, succ, indexing, joining, matching and packing.
require "securerandom"

WORDS = ["", "aZ@[`{", "éÉ ñ", "Ärger", "ǆa", "ßa", "aß", "ΣΑΣς", "µÿ", "İı", "привет Мир", "東京a", "ᾳb", "ſ"].freeze
WORDS.each { |word| p [word.swapcase, word.capitalize, word.upcase, word.downcase, word.downcase(:fold)] }
p WORDS.map { |word| [word.casecmp("Éé"), word.casecmp("Az@[`{"), word.casecmp?(word.upcase)] }
p WORDS.map { |word| [word.count("a-zé"), word.count("^а-я"), word.count("東-龍ß")] }
p %w[b-za c-zab b-za].map { |to| "abcxyzé".tr("a-z", to) }

p ["a9", "Az", "zz", "a-9", "1.9", "Zz9", "é9", "az ", "y", "@", "b99"].flat_map { [it.succ, it.b.succ] }

left, right = "aé東😀" * 9, "😀東éb" * 9
order = [7, 8, 20, 19, 9, 29, 12, 30, 35, 36, 40, 7]
puts order.map { "#{left[it]}#{right[it]}#{left[it, 3]}" }.join(" ")
left[8] = "ñ"
puts order.map { left[it] }.join

[%w[a é], [97.chr, "b"], [97.chr, "é"], ["a".b, "é"], ["", 97.chr], ["a", "\xff"], ["a", 1], ["long enough " * 3, "é"]].each do |pair|
  p([[1, nil], [20, nil], [20, ", "], [20, "→"]].map do |count, mark|
    text = (pair * count).join(mark)
    [text.encoding, text.size, text.sum, text.ascii_only?]
  end)
end

def kind(word)
  case word
  when "if", "" then :short
  when "é" then :accent
  when "a".."f", "0"..."9" then :ranged
  end
end
subjects = ["if", "if".b, "if".encode("UTF-16LE"), "if".dup.force_encoding("UTF-16LE"), "".encode("UTF-16LE"), "é", "é".b]
subjects += ["xf".dup.tap { it.setbyte(0, 105) }, "a", "f", "fa", "ea", "g", "9", "8z", "0", "/", "\xff", :if, nil]
p Array.new(200) { subjects.map { kind(it) } }.uniq

2.times { p ["a", "b", "\n"].map { |char| [char =~ /(?<x>a)|$/, $~[:x], $~.offset(0), $~.string, char.match?(/a/)] } }
2.times { p ["Ab", "éb", "b"].map { |word| [word.start_with?("x", /[A-Z]/, /é(.)/), $~&.to_a] } }

p ["YQ==YQ==", "Y=Q==", "YWI=x", "YWJj=ZA", "Y", "=", "Y Q\n", "YW-J_j\xff", "YWJj" * 70 + "!YQ"].map { it.unpack1("m") }
p %w[B* b* B3 b11 B20 H* h* H3 h9 Z* Z2 Z12 A12 a0].map { ["101100111f"].pack(it) }
p %w[B* b* B3 b11 H* h* H3 h9 Z*a Z2a Z9].map { "\xa5z\0\x0f".unpack(it) }
p [[97, 233, 0x6771, 0x1f600], [0xd800], [0x110000], []].map { it.pack("U*") }, [1, 233].pack("CU"), [233, 1].pack("UC")
p Array.new(600) { SecureRandom.bytes(15) }.uniq.map(&:bytesize).tally

p WORDS.map { |word| [word.delete("^a-z"), word.delete("éа-о").size, word.squeeze("é"), word.codepoints.sum] }
2.times { p [-1, 0, 2].map { |limit| ["aéb".split(//, limit), "ab".split(//, limit)] } }
p ["a\xffb\xe3\x81", "\xff\xfe", "é"].map { [it.scrub, it.scrub("?"), it.scrub("")] }
p ["aab ccc", "ééa"].map { [it.scan(/(.)\1*/), it.scan(/((.)\2+)|(x?)\3*/), it.gsub(/\G\S/, "-"), it.rindex(/\Ga/, 1)] }
p "ab cd".match(/\G(\w)(\w)/, 3).offset(2), "ab cd".match?(/\Gc/, 2)
require "stringio"
io = StringIO.new(+"aéb")
p [io.ungetc(io.getc), io.getc, io.ungetc(io.getc), io.ungetc("xy"), io.read, io.string]

# An atomic group keeps these on the Matcher.
["<a é=\"b\">x</a>\n<b>東</b> <", "a<b<<c>>"].product([/(?>)<(.*?)>(.+?)<\//, /(?>)<.{2,}?[>é]/m, /(?>)(.*)<\/(.)/, /(?>)[^é]*?\K>+/, /(?>)\p{L}+?\b/]) do |text, pattern|
  p text.scan(pattern)
end
p ("a" * 30_000).match?(/(?>)a.*?a.*?a.*?[bc]/)

def parts(text, at) = [text[at], text[at, 2], text[at, -1], text[at..], text[1...at], text[..at], text[at..-2], text[at, 2**53 - 1]]
p Array.new(60) { ["abc", "aé東", "a\xffé", ""].product([-4, -3, 0, 2, 3, 4]).map { parts(*it) } }.uniq

p [("a".."d"), ("a"..."d"), ("d".."a"), ("a".b.."b"), ("8".."11")].map { |range| range.map { [it << "x", it.encoding] } }
io = StringIO.new
p [io.write("é", "\xff".b, "a".b), io.string, io.string.encoding]
p ["é" * 0, "é─" * 3, "a".center(6, "─b"), "é".ljust(4, "ab"), "a".rjust(3, "ab")].map { [it, it.size, it.ascii_only?] }
