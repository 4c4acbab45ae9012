# Files, pipes and accepted sockets move to a Ractor with what they have buffered.
Warning[:experimental] = false
require "socket"
require "tmpdir"

server = TCPServer.new("127.0.0.1", 0)
workers = Array.new(2) do |id|
  Ractor.new(id) do |id|
    while (client = Ractor.receive)
      client.puts "#{id} #{client.class} #{client.gets.upcase}"
      client.close
    end
  end
end
6.times do |turn|
  TCPSocket.open("127.0.0.1", server.addr[1]) do |socket|
    socket.write "hello\n"
    accepted = server.accept
    accepted.gets
    workers[turn % 2].send(accepted, move: true)
    socket.write "request #{turn}\n"
    print socket.read
  end
end
workers.each { it.send(nil).join }

reader, writer = IO.pipe
consumer = Ractor.new { Ractor.receive.read }.send(reader, move: true)
writer << "through a pipe"
writer.close
p consumer.value

Dir.mktmpdir do |dir|
  File.write("#{dir}/lines", "one\ntwo\nthree\n")
  file = File.open("#{dir}/lines").tap(&:gets)
  line, back = Ractor.new { Ractor.receive.then { [it.gets, it] } }.send(file, move: true).value
  p line, back.lineno, back.read, Ractor::MovedObject === file
end
