require "tmpdir"

# What is read ahead after a seek grows, and no size of read may notice.
Dir.mktmpdir do |directory|
  bytes = Random.new(1).bytes(200_000)
  File.open("#{directory}/store", "a+b") do |file|
    file.write(bytes[0, 150_000], bytes[150_000..])
    p([1, 1023, 1024, 1025, 5000, 66_000].map do |size|
      file.seek(size)
      Array.new(2) { file.read(size) }.join == bytes[size, 2 * size] && file.pos == 3 * size
    end)
    file.write("tail")
    p [file.pread(4, 200_000), file.seek(-2, IO::SEEK_CUR), file.read, file.seek(-3, :END), file.gets, file.write, file.write("", "")]
  end
end
