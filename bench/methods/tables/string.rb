module Inputs
  def text(n) = words(n).each_slice(8).map { |line| line.join(" ") }.join(",\n")
  def twin(n) = text(n)
  def accented(n) = text(n).gsub("wo", "wö").gsub("7", "東")
  def padded(n) = "  #{text(n)} \n"
  def binary(n) = text(n).b
  def octets(n) = numbers(n).map { |number| number % 256 }
  def base64(n) = [text(n)].pack("m")
  def name(n) = words(n).last.to_sym
end
__END__
String#<<                    out = +""; words.each { |word| out << word }; out.size
String#<< Integer            out = "".b; octets.each { |octet| out << octet }; out.size
String#+                     (text + twin).size
String#*                     ("ab" * n).getbyte(1)
interpolation                words.sum { |word| "#{word}: #{n}".size }
String#==                    text == twin
String#<=>                   text <=> twin
String#casecmp?              text.casecmp?(twin)
String#hash                  "#{text}.".hash # varies
String#[]                    text[n]
String#[] range              text[1..-2].size
String#[] non-ASCII          accented[n, 3]
String#[]=                   text[n] = "x"
String#insert                text.dup.insert(n, "x").getbyte(0)
String#slice!                text.dup.slice!(0, 3)
String#byteslice             text.byteslice(1, n).size
String#getbyte               sum = 0; n.times { |i| sum += text.getbyte(i) }; sum
String#setbyte               n.times { |i| binary.setbyte(i, i) }
String#size non-ASCII        accented.b.force_encoding("UTF-8").size
String#ascii_only?           text.b.ascii_only?
String#index                 text.index("none")
String#index non-ASCII       accented.index(" ", n)
String#rindex                text.rindex("word")
String#include?              text.include?("none")
String#start_with?           text.start_with?("word")
String#end_with?             text.end_with?("\n")
String#strip                 padded.strip.size
String#chomp                 padded.chomp.size
String#upcase                text.upcase
String#downcase non-ASCII    accented.downcase
String#capitalize            text.capitalize
String#swapcase              text.swapcase
String#reverse               text.reverse
String#reverse non-ASCII     accented.reverse
String#center                "title".center(n * 3).getbyte(0)
String#tr                    text.tr("a-y", "b-z")
String#tr non-ASCII          accented.tr("ö東", "o7")
String#delete                text.delete("0-4")
String#squeeze               text.squeeze
String#count                 text.count("\n")
String#count range           text.count("a-z")
String#sum                   text.sum
String#chars                 text.chars.size
String#each_char             count = 0; accented.each_char { |char| count += 1 if char == " " }; count
String#bytes                 text.bytes.size
String#each_byte             sum = 0; text.each_byte { |byte| sum += byte }; sum
String#codepoints            accented.codepoints.size
String#grapheme_clusters     accented.grapheme_clusters.size
String#lines                 text.lines.size
String#split                 text.split.size
String#split separator       text.split(" w").size
String#partition             text.partition(" ").size
String#inspect               text.inspect
String#inspect non-ASCII     accented.inspect
String#dump                  accented.dump
String#encode                accented.encode("UTF-16LE").bytesize
String#encode replace        accented.encode("ISO-8859-1", undef: :replace).bytesize
String#scrub                 "#{accented}\xFF".scrub
String#unicode_normalize     accented.unicode_normalize(:nfd)
String#succ                  words.last.succ
String#to_i                  "12345".to_i
String#to_f                  "123.45".to_f
String#to_sym                words.last.to_sym
Symbol#to_s                  name.to_s
Symbol#<=>                   name <=> :word
Symbol#inspect               name.inspect
format                       format("%-8s %05d %8.2f", words.last, n, 1.5)
format named                 format("%<count>d %<word>s", count: n, word: words.last)
Array#pack bytes             octets.pack("C*")
Array#pack words             numbers.pack("N*").getbyte(0)
Array#pack Base64            [text].pack("m").getbyte(0)
String#unpack                text.unpack("N*").size
String#unpack1 Base64        base64.unpack1("m").getbyte(0)
String#unpack1 hex           text.unpack1("H*").getbyte(0)
