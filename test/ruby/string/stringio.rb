require "stringio"

def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

io = StringIO.new
io << "héllo" << 1
io.puts "", [1, [2]]
io.printf("%03d", 7)
io.putc "xy"
p io.write("a", :b), io.string, io.pos, io.rewind
p io.gets, $_, io.lineno, io.getc, io.getbyte, io.read(2), io.readline(chomp: true), io.read, io.read(1), io.eof?
try { io.readline }

io = StringIO.new(+"abc")
io.seek(2, IO::SEEK_END)
io.write("é")
io.pos = 1
io.ungetc("XY")
p io.string, io.pread(2, 1), io.truncate(3), io.string
try { io.pos = -1 }

text = "a\r\n\n\nbé;c\n"
p StringIO.new(text).readlines(chomp: true), StringIO.new(text).each_line(";").to_a, StringIO.new("éé").readlines(1)
p StringIO.new("a\n\n\nb").readlines(""), StringIO.new("aé").each_char.to_a, StringIO.open(text, &:read)
p StringIO.new(+"old", "a").tap { |log| log.write("new") }.string, StringIO.new(+"old", "w").string
try { StringIO.new("frozen".freeze).write("x") }
try { StringIO.new.tap(&:close).read }
