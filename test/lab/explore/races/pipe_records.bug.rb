# Two loggers write records to one pipe.
# Bug: a record is two writes, so another can come between them.
reader, writer = IO.pipe
loggers = %w[web db].map do |name|
  Thread.new do
    writer.write("#{name}:")
    writer.write("up\n")
  end
end
loggers.each(&:join)
writer.close
lines = reader.readlines(chomp: true).sort
raise "garbled: #{lines}" unless lines == %w[db:up web:up]
