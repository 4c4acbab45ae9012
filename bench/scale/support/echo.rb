# An echo service and its clients. The clients are a second process, which halves the descriptors that each needs.
require "rbconfig"
require "socket"

COUNT = (10_000 * (ARGV[0] || 1).to_f).ceil
ROUNDS = 5

def echo(socket)
  while (line = socket.gets)
    socket.write(line)
  end
ensure
  socket.close
end

def serve_clients
  TCPServer.open("127.0.0.1", 0) do |server|
    clients = spawn(RbConfig.ruby, __FILE__, ARGV[0] || "1", server.addr[1].to_s)
    watchdog = Thread.new { abort "the clients failed" unless Process.wait2(clients).last.success? }
    yield server
    watchdog.join
  end
  puts "connections #{COUNT}"
end

# Every connection is open before the first message and stays open until after the last.
def run_clients(port)
  sockets = Array.new(COUNT) { TCPSocket.new("127.0.0.1", port) }
  ROUNDS.times do |round|
    sockets.each_with_index { |socket, id| socket.write("#{round} #{id}\n") }
    sockets.each_with_index { |socket, id| abort "bad echo" unless socket.gets == "#{round} #{id}\n" }
  end
  sockets.each(&:close)
end

run_clients(Integer(ARGV[1])) if $PROGRAM_NAME == __FILE__
