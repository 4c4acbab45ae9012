# Every kind of wait blocks only its thread, and `raise`, `kill`, `close` and Timeout all end it.
require "io/wait"
require "socket"
require "timeout"

Thread.report_on_exception = false

def tcp_pair
  TCPServer.open("127.0.0.1", 0) { |server| [TCPSocket.new("127.0.0.1", server.addr[1]), server.accept] }
end

SOURCES = { pipe: -> { IO.pipe }, tcp: -> { tcp_pair }, unix: -> { UNIXSocket.pair } }
READS = {
  gets: :gets.to_proc, read: ->(io) { io.read(3) }, read_all: :read.to_proc, readpartial: ->(io) { io.readpartial(3) },
  getbyte: :getbyte.to_proc, eof?: :eof?.to_proc, sysread: ->(io) { io.sysread(3) }, wait_readable: :wait_readable.to_proc
}

def outcome(io, operation)
  thread = Thread.new { operation.call(io) }
  Thread.pass until thread.stop?
  yield thread
  thread.value.inspect
rescue => e
  e.class
end

def endings(label, open, operation)
  io, peer = open.call
  results = [outcome(io, operation) { it.raise IndexError }, outcome(io, operation, &:kill)]
  results << (Timeout.timeout(0.001) { operation.call(io) } rescue $!.class)
  results << outcome(io, operation) { io.close }
  puts "#{label}: #{results.join(" ")}"
  peer&.close
end

SOURCES.each do |kind, open|
  READS.each { |name, operation| endings("#{kind} #{name}", open, operation) }
  endings("#{kind} write", -> { open.call.reverse }, ->(io) { loop { io.write("x" * 1_000_000) } })

  reader, writer = open.call
  reader.timeout = 0.001
  p READS.values_at(:read, :gets, :getbyte).map { it.call(reader) rescue $!.class }.uniq
  reader.timeout = nil
  p outcome(reader, READS[:gets]) { writer.write("a"); Thread.pass; writer.write("b\nc") }
  p outcome(reader, READS[:read]) { writer.close }, reader.gets, reader.getbyte, reader.read(1)
end

endings("accept", -> { TCPServer.new("127.0.0.1", 0) }, :accept.to_proc)
endings("recvfrom", -> { UDPSocket.new.tap { it.bind("127.0.0.1", 0) } }, ->(io) { io.recvfrom(10) })

input, feed = IO.pipe
child = spawn("cat", in: input)
p outcome(child, Process.method(:wait)) { it.raise IndexError }
p outcome(child, ->(pid) { Process.wait2(pid).last.success? }) { feed.close }
