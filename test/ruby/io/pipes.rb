def failure
  yield
rescue => error
  p error
end

# Asking for its number moves a pipe from memory to the kernel, and both must behave alike.
[->(_) {}, :fileno.to_proc].each do |prepare|
  reader, writer = IO.pipe
  writer.write("early")
  prepare.call(reader)
  p reader.readpartial(10), reader.read_nonblock(1, exception: false), IO.select([reader], [writer], nil, 0) == [[], [writer], []]
  failure { reader.read_nonblock(1) }
  p reader.wait_readable(0.01)

  reader.timeout = 0.01
  failure { reader.gets }
  reader.timeout = nil

  filled = 0
  while (count = writer.write_nonblock("x" * 5000, exception: false)) != :wait_writable
    filled += count
  end
  p writer.wait_writable(0.01), reader.read(filled).size == filled, writer.wait_writable(5) == writer

  writers = %w[a b].map { |letter| Thread.new { writer.write(letter * 300_000) } }
  p reader.read(600_000).squeeze.chars.sort, writers.map(&:value)

  waiting = Thread.new { reader.read }
  waiting.report_on_exception = false
  Thread.pass until waiting.stop?
  waiting.raise("interrupted")
  failure { waiting.join }

  waiting = Thread.new { failure { reader.read } }
  Thread.pass until waiting.stop?
  reader.close
  waiting.join
  failure { writer.write("nobody") }
  writer.close
end
