# Files and sockets of every kind can be copied or moved to a Ractor, and stay open until their last holder closes them.
require "socket"
require "tmpdir"
Warning[:experimental] = false

def ask(port) = TCPSocket.open("127.0.0.1", port, &:read)

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
early = TCPSocket.new("127.0.0.1", port)
sleep 0.01
acceptors = Array.new(3) do |index|
  Ractor.new(server, index) do |listener, name|
    4.times { listener.accept.then { |client| client.write(name); client.close } }
    listener.close
  end
end
p [early.read, *Array.new(11) { ask(port) }].tally.sort
acceptors.each(&:join)

# The original still listens, and takes its turn again.
answer = Thread.new { ask(port) }
server.accept.then { it.write("main"); it.close }
p answer.value

heir = Ractor.new do
  listener = Ractor.receive
  IO.select([listener])
  listener.accept_nonblock.then { it.write("moved"); it.close }
  listener.close
end
heir.send(server, move: true)
p ask(port)
heir.join
p((ask(port) rescue $!.class))

receiver = UDPSocket.new
receiver.bind("127.0.0.1", 0)
sender = UDPSocket.new
sender.connect("127.0.0.1", receiver.addr[1])
sender.send("before", 0)
sleep 0.01
reader = Ractor.new(receiver) { |socket| Array.new(2) { socket.recv(20) } }
Ractor.new(sender) { it.send("after", 0) }.join
p reader.value

Dir.mktmpdir do |directory|
  UNIXServer.open("#{directory}/socket") do |listener|
    greeter = Ractor.new(listener) { |copy| copy.accept.then { it.write(File.basename(copy.path)); it.close } }
    p UNIXSocket.open("#{directory}/socket", &:read)
    greeter.join
  end

  File.open("#{directory}/log", "w") do |log|
    log.puts "first"
    Ractor.new(log) { it.puts "second"; it.close }.join
    log.puts "third"
  end
  File.open("#{directory}/log") do |log|
    p log.gets, Ractor.new(log) { it.read }.value
  end
end

output, input = IO.pipe
writer = Ractor.new(input) { |copy| Ractor.receive; copy.write("last"); copy.close }
input.close
writer << :go
p output.read

# More connections than it takes for the handles of the first to be freed.
echo = Ractor.new { while (client = Ractor.receive) do client.write(client.gets); client.close end }
TCPServer.open("127.0.0.1", 0) do |listener|
  replies = Array.new(200) do |number|
    TCPSocket.open("127.0.0.1", listener.addr[1]) do |client|
      client.puts number
      echo.send(listener.accept, move: true)
      client.read.to_i
    end
  end
  p replies == [*0...200]
end
