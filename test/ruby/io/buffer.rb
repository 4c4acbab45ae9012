Warning[:experimental] = false

def failure
  yield
rescue => error
  p error
end

buffer = IO::Buffer.new(16)
p buffer.set_string("hello", 1), buffer.set_values(%i[U16 s32], 8, [0x4142, -2]), buffer.get_values(%i[u16 s32], 8)
puts buffer.hexdump
slice = buffer.slice(1, 5)
slice.xor!(IO::Buffer.for(" "))
p buffer.get_string(1, 5), slice.each_byte.to_a, slice <=> buffer
failure { buffer.get_string(10, 10) }
failure { buffer.get_value(:u64, 12) }
failure { buffer.locked { buffer.resize(1) } }
failure { IO::Buffer.for("fixed").set_string("x") }
buffer.free
p slice.valid?, buffer.null?

text = +"text"
IO::Buffer.for(text) { it.set_string("n") }
p text, IO::Buffer.string(3) { it.clear(65) }

IO.pipe do |reader, writer|
  target = IO::Buffer.new(8)
  p IO::Buffer.for("piped").write(writer), target.read(reader, 5), target.get_string(0, 5)
end
