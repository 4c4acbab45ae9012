require "zlib"
require "stringio"

def attempt
  yield
rescue Zlib::Error => error
  puts "#{error.class}: #{error.message}"
end

text = Array.new(5000) { "line #{it}\n" }.join
p Zlib.crc32(text), Zlib.adler32(text), Zlib.crc32_combine(Zlib.crc32("ab"), Zlib.crc32("cde"), 3) == Zlib.crc32("abcde")
p Zlib.adler32_combine(Zlib.adler32("ab"), Zlib.adler32("cde"), 3) == Zlib.adler32("abcde")
p Zlib.deflate("abc"), Zlib.inflate(Zlib.deflate(text, 9)) == text, Zlib.gzip("abc")[8..], Zlib.gunzip(Zlib.gzip(text)) == text

deflater = Zlib::Deflate.new(6, -Zlib::MAX_WBITS)
inflater = Zlib::Inflate.new(-Zlib::MAX_WBITS)
p %w[one two].map { inflater.inflate(deflater.deflate(it, Zlib::SYNC_FLUSH)) }, inflater.finished?
p inflater.inflate(deflater.finish), inflater.finished?, inflater.total_out, Zlib::Inflate.new(47).inflate(Zlib.gzip("either"))

with_dictionary = Zlib::Deflate.new.tap { it.set_dictionary("hello") }.deflate("hello hello", Zlib::FINISH)
inflater = Zlib::Inflate.new
attempt { inflater << with_dictionary }
inflater.set_dictionary("hello")
p inflater.finish

writer = Zlib::GzipWriter.new(StringIO.new)
writer.mtime = 1000
writer.orig_name = "lines.txt"
writer.puts "héllo", 2
writer << text
archive = writer.finish.string
Zlib::GzipReader.wrap(StringIO.new(archive)) do |reader|
  p reader.orig_name, reader.mtime.to_i, reader.getc, reader.gets, reader.read(2), reader.gets, reader.count, reader.eof?
end
p Zlib::GzipReader.zcat(StringIO.new(Zlib.gzip("a") + Zlib.gzip("b")))

attempt { Zlib.inflate("plain text") }
attempt { Zlib.inflate(Zlib.deflate(text)[0..-9]) }
attempt { Zlib.gunzip("plain text here") }
attempt { Zlib.gunzip(Zlib.gzip("abc").tap { it.setbyte(-5, 0) }) }
attempt { Zlib::Deflate.new(12) }
attempt { deflater.close || deflater.finish }
attempt { writer.write("more") }
Zlib::GzipReader.wrap(StringIO.new(Zlib.gzip("é\nb\n")), encoding: "UTF-8") { p it.take(1) }
dictionary_user = Zlib::Deflate.new.tap { it.set_dictionary("foo") }.deflate("foofoo", Zlib::FINISH)
inflater = Zlib::Inflate.new
p((inflater.inflate(dictionary_user) rescue inflater.set_dictionary("foo") && inflater.inflate("")))
