require "tmpdir"

def failure
  yield
rescue => error
  p error
end

Dir.mktmpdir do |directory|
  Dir.chdir(directory) do
    p File.write("a.txt", "één\r\ntwo\n\n\nthree--four")
    File.open("a.txt") do |file|
      p file.gets, $_, $., file.gets(chomp: true), file.lineno, file.pos
      p file.gets(""), file.gets, file.eof?
      file.rewind
      p file.gets(1), file.getc, file.getbyte, file.read(2), file.gets("--", chomp: true), file.read, file.read, file.read(1)
      file.seek(-4, IO::SEEK_END)
      file.ungetc("é")
      p file.each_char.to_a, file.pread(3, 7)
      failure { file.readline }
      failure { file.write("x") }
      failure { file.read(-1) }
    end
    p File.readlines("a.txt", ""), File.foreach("a.txt", 4).first(3), File.read("a.txt", 3, 7), File.binread("a.txt", 2)
    p File.read("a.txt", mode: "rt").lines

    File.binwrite("wide", "\xFF\xFEh\0\xE9\0\n\0!\0")
    File.open("wide", "rb:bom|utf-8:utf-8") { p it.external_encoding, it.readlines }
    File.open("latin", "w:iso-8859-1") { it.puts "é" }
    p File.binread("latin"), File.read("latin", encoding: "iso-8859-1:utf-8")

    File.write("long", "#{"x" * 65_535}\r\n#{"y" * 70_000}")
    p File.readlines("long", "\r\n").map(&:size)

    failure { File.read("missing") }
    failure { File.read(".") }
    failure { File.open("a.txt", "z") }
    failure { File.open("a.txt", "wx") }
    failure { File.open("a\0b") }
    failure { File.open("a.txt", &:itself).read }
  end
end
p DATA.read
__END__
the rest
