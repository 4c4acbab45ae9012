# A threaded key-value server whose clients are in a child process, so that every message passes through the kernel.
require "rbconfig"
require "socket"

SCALE = (ARGV[0] || 1).to_f
COMMANDS = (6_000 * SCALE).ceil
CLIENTS = 12
MOD = 1_000_000_007

def converse(port, id)
  TCPSocket.open("127.0.0.1", port) do |socket|
    socket.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
    COMMANDS.times.inject(id) do |acc, i|
      key = "client#{id}:#{acc % 200}"
      value = "value #{i} " * (1 + i % 9)
      socket.write(i % 3 == 0 ? "SET #{key} #{value.bytesize}\r\n#{value}" : "GET #{key}\r\n")
      status, length = socket.gets(chomp: true).split
      (acc * 31 + status.size + socket.read(length.to_i).sum) % MOD
    end
  end
end

def serve(socket, store)
  socket.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
  served = 0
  while (line = socket.gets(chomp: true))
    command, key, length = line.split
    if command == "SET"
      store[key] = socket.read(length.to_i)
      socket.write("STORED 0\r\n")
    elsif (value = store[key])
      socket.write("VALUE #{value.bytesize}\r\n", value)
    else
      socket.write("MISSING 0\r\n")
    end
    served += 1
  end
  served
ensure
  socket.close
end

if (port = ARGV[1])
  puts Array.new(CLIENTS) { |id| Thread.new { converse(port.to_i, id) } }.inject(0) { |acc, client| (acc * 31 + client.value) % MOD }
else
  server = TCPServer.new("127.0.0.1", 0)
  store = {}
  jit = defined?(RubyVM::YJIT) && RubyVM::YJIT.enabled? ? ["--yjit"] : []
  IO.popen([RbConfig.ruby, *jit, __FILE__, SCALE.to_s, server.addr[1].to_s]) do |child|
    handlers = Array.new(CLIENTS) { Thread.new(server.accept) { |socket| serve(socket, store) } }
    puts "commands #{handlers.sum(&:value)} keys #{store.size}"
    puts "checksum #{child.read}"
  end
end
