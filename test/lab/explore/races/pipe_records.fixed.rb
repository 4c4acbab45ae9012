# Two loggers write records to one pipe.
reader, writer = IO.pipe
loggers = %w[web db].map do |name|
  Thread.new do
    writer.write("#{name}:up\n")
  end
end
loggers.each(&:join)
writer.close
lines = reader.readlines(chomp: true).sort
raise "garbled: #{lines}" unless lines == %w[db:up web:up]
