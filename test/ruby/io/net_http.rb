# Net::HTTP against a server of this process, on the loopback interface.
require "net/http"
require "zlib"

def respond(socket, path, headers, body)
  reply = ->(text, extra = "") { socket.write("HTTP/1.1 200 OK\r\n#{extra}Content-Length: #{text.bytesize}\r\n\r\n#{text}") }
  case path
  when "/echo" then reply.("#{headers["content-type"]} #{body.bytesize} #{body[0, 20]}")
  when "/gzip" then reply.(Zlib.gzip("packed " * 3), "Content-Encoding: gzip\r\n")
  when "/chunked" then socket.write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n")
  when "/silent" then nil
  when "/hang-up" then socket.close
  else socket.write("HTTP/1.1 404 Not Found\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nContent-Length: 0\r\n\r\n")
  end
end

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
connections = 0
Thread.new do
  loop do
    Thread.new(server.accept) do |socket|
      connections += 1
      while !socket.closed? && (head = socket.gets("\r\n\r\n", chomp: true))
        start, *fields = head.split("\r\n")
        headers = fields.to_h { it.split(": ", 2) }.transform_keys(&:downcase)
        respond(socket, start.split[1], headers, socket.read(headers["content-length"].to_i))
      end
    end
  end
end

Net::HTTP.start("127.0.0.1", port, nil) do |http|
  p http.post("/echo", "x" * 1_000_000, "Content-Type" => "text/plain").body
  p http.request(Net::HTTP::Post.new("/echo").tap { it.set_form_data(q: "a b") }).body
  p http.get("/gzip").body, http.get("/chunked").body
  missing = http.head("/nothing")
  p missing, missing.get_fields("set-cookie")
end
p connections

p Array.new(5) { Thread.new { Net::HTTP.new("127.0.0.1", port, nil).get("/chunked").code } }.map(&:value)

{ "/silent" => 0.05, "/hang-up" => 60 }.each do |path, read_timeout|
  Net::HTTP.start("127.0.0.1", port, nil, read_timeout:, max_retries: 0) { it.get(path) }
rescue Net::ReadTimeout, EOFError => e
  p e.class
end
