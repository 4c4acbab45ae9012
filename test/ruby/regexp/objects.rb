def attempt
  p yield
rescue => error
  puts "#{error.class}: #{error.message}"
end

inner = /b+/i
[/a\/b/mix, /a#{inner}/, Regexp.new("/\n\x01"), /(?i:a)/, /(?i:a)(b)/, /\xFF/n, /é/, /a/u, /(?<é>a)/].each do |regexp|
  p [regexp, regexp.to_s, regexp.source, regexp.options, regexp.encoding, regexp.names]
end
p Regexp.union("a.b", /c/i), Regexp.union, Regexp.escape("a b\n*-é"), Regexp.new("a", "im"), /a/ == /a/n, { /a/ => 1 }[/a/]

text = +"año 2024-05"
match = /(?<year>\d+)-(?<month>\d+)(?<day>-\d+)?/.match(text)
text.replace("changed")
p match, match.string, match.pre_match, match.named_captures, match.values_at(:month, 0, -3, 1..2), match[1..], match[-2]
p match.offset(:year), match.byteoffset(:year), match.begin(3), match.match_length(:month), match.dup == match
attempt { match[:nothing] }
attempt { match.begin(4) }
match => { year:, day: }
p [year, day]

"one two" =~ /(o)(x)?(n)/
p [$~, $`, $&, $', $+, $1, $2, $9, Regexp.last_match(-1)]
def other_frame = "z" =~ /z/
other_frame
p $&, %w[ab cd].map { it =~ /(.)$/ && $1 }, (case :symbol when /m(b)/ then $1 end)
p(/(?<word>\w+)/ =~ " hello", word)

attempt { "\xFF" =~ /a/ }
attempt { "é".encode("ISO-8859-1") =~ /é/ }
attempt { "a".encode("UTF-16LE") =~ /a/ }
attempt { "xあい".encode("Shift_JIS").scan(/./).map(&:bytes) }
attempt { "a\nb".encode("UTF-16LE").match(Regexp.new("^.$\\z".encode("UTF-16LE"))).byteoffset(0) }
attempt { "é".b.scan(/[\x80-\xff]/n) }
attempt { Regexp.allocate.source }
