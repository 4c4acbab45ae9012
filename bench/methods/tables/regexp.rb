require "strscan"

module Inputs
  def text(n) = words(n).each_slice(8).map { |line| line.join(" ") }.join(",\n")
  def accented(n) = text(n).gsub("wo", "wö").gsub("7", "東")
  def table = { "1" => "one", "2" => "two" }
end
__END__
Regexp#match?                  /none\d/.match?(text)
Regexp#match? ignoring case    /NONE/i.match?(accented)
Regexp#match? boundary         /\bnone\b/.match?(accented)
Regexp#match                   /(?<word>[a-z]+)(?<number>\d+)/.match(text)[:number]
Regexp#=~                      /(\d+) (\w+)/ =~ text && $2
Regexp#===                     case text when /\A\d/ then 1 when /\Aw/ then 2 end
Regexp.escape                  Regexp.escape(text).getbyte(0)
Regexp.union                   Regexp.union(words).source.size
Regexp interpolated            /#{words.last}\b/.match?(text)
MatchData#begin                /(\d+) (\w+)/.match(accented).begin(2)
MatchData#named_captures       /(?<word>[a-z]+)(?<number>\d+)/.match(text).named_captures
String#[] Regexp               text[/\d+/]
String#rindex Regexp           text.rindex(/w/)
String#sub                     text.sub(/\d+/, "N").getbyte(0)
String#gsub                    text.gsub(/\s+/, "_").getbyte(0)
String#gsub String             text.gsub("word", "term").getbyte(0)
String#gsub groups             text.gsub(/([a-z]+)(\d+)/, '\2\1').getbyte(0)
String#gsub Hash               text.gsub(/[12]/, table).getbyte(0)
String#gsub block              text.gsub(/\d+/) { |digits| digits.size }.getbyte(0)
String#scan                    text.scan(/\w+/).size
String#scan groups             text.scan(/([a-z]+)(\d+)/).size
String#scan property           accented.scan(/\p{L}+/).size
String#split Regexp            text.split(/,?\s/).size
StringScanner#scan             scanner = StringScanner.new(text); scanner.scan(/\d+/) || scanner.scan(/[a-z]+/) || scanner.getch until scanner.eos?
StringScanner#skip             scanner = StringScanner.new(accented); scanner.skip(/\s+/) || scanner.skip(/\S+/) until scanner.eos?
StringScanner#scan_until       scanner = StringScanner.new(text); nil while scanner.scan_until(/ /)
