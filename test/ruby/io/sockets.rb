require "socket"
require "tmpdir"

def failure
  yield
rescue => error
  p error.class
end

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
p server.accept_nonblock(exception: false)
failure { TCPServer.new("127.0.0.1", port) }
client = Socket.tcp("127.0.0.1", port, connect_timeout: 5)
peer = server.accept
p peer.class, peer.peeraddr[1] == client.local_address.ip_port, peer.addr.values_at(0, 3)
client.setsockopt(:TCP, :NODELAY, true)
p client.getsockopt(:TCP, :NODELAY), client.send("hello", 0), peer.recv(2, Socket::MSG_PEEK), peer.recv(10)
p peer.recv_nonblock(1, exception: false)
sender = Thread.new { client.write("x" * 5_000_000).tap { client.close_write } }
p peer.read.size, sender.value, peer.recv(1)
peer.puts "bye"
peer.close
p client.gets, client.gets, client.close
server.close
failure { TCPSocket.new("127.0.0.1", port) }

receiver = UDPSocket.new
receiver.bind("127.0.0.1", 0)
source = UDPSocket.new
p source.send("ping", 0, "127.0.0.1", receiver.addr[1])
message, (_, source_port, _, host) = receiver.recvfrom(10)
receiver.send(message.upcase, 0, host, source_port)
p source.recv(10), source.recvfrom_nonblock(1, exception: false)

left, right = UNIXSocket.pair
left.write("paired")
p right.readpartial(10), right.addr

Dir.mktmpdir do |directory|
  path = "#{directory}/socket"
  UNIXServer.open(path) do |listener|
    UNIXSocket.open(path) { it.puts "local" }
    p listener.accept.read, listener.path == path
    failure { UNIXServer.new(path) }
  end
  p File.socket?(path), Dir.children(directory)
end

p Addrinfo.tcp("127.0.0.1", 80), Addrinfo.udp("0:0:0:0:0:0:0:1", 53), Addrinfo.ip("1:0:0:2:0:0:0:3"), Addrinfo.unix("/a")
p Socket.unpack_sockaddr_in(Socket.sockaddr_in(8080, "::ffff:1.2.3.4")), Addrinfo.ip("10.1.1.1").ipv4_private?
failure { Addrinfo.getaddrinfo("not numeric", 1, nil, nil, nil, Socket::AI_NUMERICHOST) }
TCPServer.open("0.0.0.0", 0) { |server| p server.connect_address.ip_address }
Socket.new(:INET, :STREAM).then { |socket| failure { socket.setsockopt(:SOCKET, :LINGER, 0) }; socket.close }
