# A server greets each client in a thread of its own.
require "socket"

server = TCPServer.new("127.0.0.1", 0)
acceptor = Thread.new do
  handlers = []
  while handlers.size < 2
    socket = server.accept
    handlers << Thread.new(socket) { |own| own.puts("hello #{own.gets.chomp}") }
  end
  handlers.each(&:join)
end
clients = %w[ada grace].map do |name|
  Thread.new do
    TCPSocket.open("127.0.0.1", server.addr[1]) do |socket|
      socket.puts(name)
      socket.gets
    end
  end
end
raise "wrong greetings" unless clients.map(&:value) == ["hello ada\n", "hello grace\n"]
acceptor.join
