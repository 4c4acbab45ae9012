require "tempfile"

puts [1, [nil, []], "a\n"], :b
puts []
looped = [1]
puts looped << looped
print "a", 1, "\n"
printf("%05.1f\n", 2.25)
putc 65
putc "\n!"
$stdout << 1 << "\n"
p p(1, 2), p

collector = Object.new
def collector.write(*parts) = STDOUT.write(parts.inspect, "\n")
$stdout = collector
puts "line"
p :value
$stdout = STDOUT

Tempfile.create do |file|
  file.write("0123456789")
  p File.size(file.path), file.size, file.pos
  file.rewind
  p file.read(2)
  file.write("ab")
  p file.read(2), file.pwrite("Z", 9)
  file.truncate(10)
  File.open(file.path, "a+") { |log| p log.write("!"), log.pos, log.rewind, log.read }

  saved = $stdout.dup
  $stdout.reopen(file.path, "w")
  puts "from Ruby"
  system("echo from a child")
  puts "from Ruby again"
  $stdout.reopen(saved)
  p File.readlines(file.path), $stdout.fileno

  file.rewind
  IO.copy_stream(file, $stdout, 10)
  p file.flock(File::LOCK_EX), File.open(file.path) { it.flock(File::LOCK_SH | File::LOCK_NB) }
end

begin
  $stdout = 1
rescue TypeError => error
  p error
end
