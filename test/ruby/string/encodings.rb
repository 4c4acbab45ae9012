def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

p Encoding.list.size, Encoding::BINARY, Encoding.find("sjis"), Encoding::UTF_16.dummy?, Encoding::EucJP.names
p Encoding.compatible?("é", "a".b), Encoding.compatible?("é", "\xff".b)
try { "é" + "\xff".b }
try { Encoding.find("nope") }

["a\"\#{\#x\\\e\0\x7f", "é\u200b\u2028\u{10ffff}", "\xE3\x81", "é".b, "é\n".encode("UTF-16LE")].each do |s|
  puts s.inspect, s.dump
  p s.dump.undump == s, s.valid_encoding?, s.size
end
p "a\xF0\x9F\x98b\xff".then { |s| [s.scrub, s.scrub("?"), s.scrub { |bytes| bytes.unpack1("H*") }] }
p "e\u0301".unicode_normalize.codepoints, "ﬁ".unicode_normalize(:nfkc), "é".unicode_normalized?(:nfd)

{ "é€" => %w[Windows-1252 ISO-8859-15 UTF-16BE UTF-32LE UTF-16], "é░" => %w[IBM437],
  "a日本" => %w[EUC-JP Shift_JIS ISO-2022-JP GBK Big5] }.each do |text, names|
  names.each { |name| p [name, text.encode(name).unpack1("H*"), text.encode(name).encode("UTF-8")] }
end
p "é\xff".encode("US-ASCII", invalid: :replace, undef: :replace), "é".encode("US-ASCII", fallback: { "é" => "e" })
p "<é\">".encode("US-ASCII", xml: :attr), "a\r\nb\r".encode(universal_newline: true), "a\n".encode(newline: :crlf)
try { "é".encode("US-ASCII") }
try { "\xff".b.encode("UTF-8") }
try { "\xE3a".encode("UTF-16LE") }
try { "€".encode("Windows-1252").encode("ISO-8859-1") }
try { "é".encode("nope") }

converter = Encoding::Converter.new("UTF-8", "ISO-2022-JP")
p converter.convpath.size, converter.convert("\xE6\x97").bytes, converter.convert("\xA5").bytes, converter.finish.bytes
converter = Encoding::Converter.new("EUC-JP", "UTF-8")
source, output = +"a\xa1bc", +""
p converter.primitive_convert(source, output), converter.primitive_errinfo, converter.putback, source, output
