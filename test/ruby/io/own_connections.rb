# Both ends of a connection in one Ractor, where bytes can pass in memory.
Warning[:experimental] = false
require "socket"

SERVER = TCPServer.new("127.0.0.1", 0)
def connect = TCPSocket.new("127.0.0.1", SERVER.addr[1])

def each_pair(title)
  [[connect, SERVER.accept], UNIXSocket.pair].each do |pair|
    puts "#{title}: #{yield(*pair).inspect}"
  ensure
    pair.each(&:close)
  end
end

def outcome
  yield
rescue SystemCallError, IOError => error
  error.class
end

client = connect
client.write("before ")
accepted = SERVER.accept
client.write("after ")
p accepted.read(9)
client.write("again")
p accepted.read(9)
client.write("last")
p accepted.read(4)
[client, accepted].each(&:close)

client = connect
client.write("closed before accept")
client.close
p SERVER.accept.then { |socket| socket.read.tap { socket.close } }

clients = Array.new(5) { connect }
ends = Array.new(5) { SERVER.accept }
clients.each { it.puts(it.addr[1]) }
p(ends.map { it.gets.to_i == it.peeraddr[1] })
(clients + ends).each(&:close)

each_pair("readiness") do |a, b|
  before = [IO.select([b], nil, nil, 0), b.read_nonblock(1, exception: false)]
  a.write("")
  before << b.wait_readable(0)
  a.write("xy")
  [before, IO.select([a, b], nil, nil, 5)[0] == [b], b.recv(9, Socket::MSG_PEEK), b.readpartial(9), b.wait_readable(0)]
end

each_pair("written and closed during a select") do |a, b|
  waiter = Thread.new { IO.select([b])[0] == [b] }
  Thread.pass until waiter.stop?
  a.write("bye")
  a.close
  [waiter.value, b.read]
end

each_pair("half closed") do |a, b|
  a.write("question")
  a.close_write
  question = b.read
  b.write("answer")
  [question, a.read(6), outcome { a.write("more") }]
end

each_pair("closed with unread input") do |a, b|
  a.write("never read")
  b.wait_readable(5)
  b.close
  outcome { a.read }
end

each_pair("a duplicate keeps it open") do |a, b|
  copy = a.dup
  a.write("1")
  a.close
  copy.write("2")
  [b.read(2), b.wait_readable(0), copy.close, b.read]
end

each_pair("more than fits in memory, with no reader") do |a, b|
  pieces = Array.new(20) { (65 + it).chr * 4000 }
  pieces.each { a.write(it) }
  b.read(80_000) == pieces.join
end

each_pair("a writer blocks in the end") do |a, _b|
  (1..10_000).any? { a.write_nonblock("x" * 10_000, exception: false) == :wait_writable }
end

each_pair("order, at random sizes") do |a, b|
  random = Random.new(1)
  pieces = Array.new(300) { random.bytes(random.rand(2**random.rand(1..17))) }
  writer = Thread.new do
    pieces.each { a.write(it); Thread.pass if random.rand(3) == 0 }
    a.close
  end
  sizes = Random.new(2)
  got = "".b
  got << b.readpartial(1 + sizes.rand(2**sizes.rand(1..16))) until b.eof?
  writer.join
  got == pieces.join
end

each_pair("given to a child") do |a, b|
  a.write("for the child\n")
  b.write("first ")
  a.close_write
  b.wait_readable(5)
  system("cat", in: b, out: b)
  a.gets
end

each_pair("given to a Ractor") do |a, b|
  a.write("for the Ractor\n")
  b.write("first ")
  Ractor.new(b) { |socket| socket.write(socket.gets); socket.close }.join
  a.gets
end
