# Clients deliver mail to a small SMTP-like server on the loopback interface, line by line with dot stuffing.
require "socket"
require "zlib"
SCALE = (ARGV[0] || 1).to_f
SESSIONS = (80 * SCALE).ceil

def serve(socket)
  recipients = []
  socket.print "220 ready\r\n"
  while (line = socket.gets("\r\n", chomp: true))
    case line
    when /\AMAIL FROM:/
      recipients.clear
      socket.print "250 ok\r\n"
    when /\ARCPT TO:<(\w+)@/
      recipients << $1
      socket.print recipients.last.end_with?("7") ? "550 unknown user\r\n" : "250 ok\r\n"
    when "DATA"
      socket.print "354 go ahead\r\n"
      body = +""
      until (text = socket.readline) == ".\r\n"
        body << text.delete_prefix(".")
      end
      socket.printf("250 queued %08x\r\n", Zlib.crc32(recipients.join + body))
    when "QUIT" then break socket.print("221 bye\r\n")
    end
  end
ensure
  socket.close
end

def ask(socket, command)
  socket.write("#{command}\r\n")
  socket.readline(chomp: true)
end

def deliver(socket, rng)
  ask(socket, "MAIL FROM:<news@example.test>")
  accepted = Array.new(rng.rand(1..3)) { ask(socket, "RCPT TO:<user#{rng.rand(500)}@example.test>") }.grep(/\A250/)
  ask(socket, "DATA")
  lines = Array.new(rng.rand(10..50)) { |i| "#{'.' if i % 9 == 0}Item #{i} of this week's digest costs #{rng.rand(999)}" }
  ask(socket, [*lines.map { |line| line.start_with?(".") ? ".#{line}" : line }, "."].join("\r\n")).split.last.hex + accepted.size
end

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
acceptor = Thread.new { Array.new(SESSIONS * 3) { Thread.new(server.accept) { |socket| serve(socket) } }.each(&:join) }
clients = Array.new(3) do |id|
  Thread.new(Random.new(id)) do |rng|
    SESSIONS.times.sum do
      TCPSocket.open("127.0.0.1", port) do |socket|
        socket.readline
        30.times.sum { deliver(socket, rng) }.tap { ask(socket, "QUIT") }
      end
    end
  end
end
puts "messages #{SESSIONS * 90} checksum #{clients.sum(&:value)}"
acceptor.join
server.close
