require "net/http"
require "tempfile"
require_relative "support/authority"

ROOT = Identity.authority("root")
MIDDLE = Identity.authority("middle", issuer: ROOT)
GOOD = MIDDLE.issue("good", subjectAltName: "DNS:good.test, IP:127.0.0.1")

def serve(identity, **settings)
  context = OpenSSL::SSL::SSLContext.new
  context.add_certificate(identity.cert, identity.key, [MIDDLE.cert])
  settings.each { |name, value| context.public_send("#{name}=", value) }
  listener = TCPServer.new("127.0.0.1", 0)
  server = Thread.new do
    socket = OpenSSL::SSL::SSLServer.new(listener, context).accept
    yield socket
  rescue OpenSSL::SSL::SSLError, SystemCallError
    :refused
  ensure
    socket&.close
    listener.close
  end
  [listener.addr[1], server]
end

def get(identity, host: "good.test", **settings)
  port, server = serve(identity) do |socket|
    socket.write "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok" while socket.gets("\r\n\r\n")
  end
  attempt do
    Net::HTTP.start(host, port, nil, ipaddr: "127.0.0.1", use_ssl: true, **settings) { |http| Array.new(2) { http.get("/").body } }
  end
  server.join
end

def connect(port, **settings)
  context = OpenSSL::SSL::SSLContext.new
  context.set_params(cert_store: ROOT.store, **settings)
  socket = OpenSSL::SSL::SSLSocket.new(TCPSocket.new("127.0.0.1", port), context)
  socket.sync_close = true
  socket.hostname = "good.test"
  yield socket.connect
ensure
  socket&.close
end

puts "verification"
get(GOOD, cert_store: ROOT.store)
get(GOOD, cert_store: ROOT.store, host: "127.0.0.1")
get(GOOD)
get(GOOD, cert_store: OpenSSL::X509::Store.new)
get(GOOD, cert_store: ROOT.store, host: "other.test")
get(MIDDLE.issue("named", subjectAltName: "DNS:good.test"), cert_store: ROOT.store, host: "127.0.0.1")
get(MIDDLE.issue("good.test", valid: Time.now - 9..Time.now - 5), cert_store: ROOT.store)
get(MIDDLE.issue("good.test", extendedKeyUsage: "clientAuth"), cert_store: ROOT.store)
get(Identity.make("good.test"), cert_store: ROOT.store)
get(Identity.make("alone"), verify_mode: OpenSSL::SSL::VERIFY_NONE)
Tempfile.create do |file|
  file.write(ROOT.cert.to_pem.gsub("\n", "\r\n"))
  file.close
  get(GOOD, ca_file: file.path)
end

puts "callbacks"
seen = []
get(GOOD, cert_store: ROOT.store, verify_callback: ->(ok, context) { (seen << [ok, context.current_cert.subject.to_s]) && ok })
p seen
get(GOOD, cert_store: ROOT.store, verify_callback: ->(_, _) { false })
forgive_expiry = ->(ok, context) { ok || context.error == OpenSSL::X509::V_ERR_CERT_HAS_EXPIRED }
get(MIDDLE.issue("good.test", valid: Time.now - 9..Time.now - 5), cert_store: ROOT.store, verify_callback: forgive_expiry)
get(Identity.make("good.test", valid: Time.now - 9..Time.now - 5), cert_store: ROOT.store, verify_callback: forgive_expiry)

puts "streams"
%i[TLS1_2 TLS1_3].each do |version|
  port, server = serve(GOOD, max_version: version) { |socket| IO.copy_stream(socket, socket) }
  connect(port) do |socket|
    data = Random.new(1).bytes(200_000)
    p [socket.ssl_version, socket.peer_cert == GOOD.cert, socket.verify_result, socket.read_nonblock(1, exception: false)]
    writer = Thread.new { socket.write(data) }
    p [socket.read(data.size) == data, writer.value]
  end
  p server.value
end

port, server = serve(GOOD) { |socket| socket.write("cut") && socket.io.close }
connect(port) { |socket| p(socket.read(3)) && attempt { socket.read } }
port, server = serve(GOOD) { |socket| socket.write("whole") }
connect(port) { |socket| p [socket.read, socket.eof?] }
port, server = serve(GOOD, &:read)
connect(port) do |socket|
  socket.timeout = 0.01
  attempt { socket.gets }
end
port, server = serve(GOOD, max_version: :TLS1_2, &:read)
attempt { connect(port, min_version: :TLS1_3) {} rescue $!.class }

plain = TCPServer.new("127.0.0.1", 0)
Thread.new { plain.accept.then { it.write("HTTP/1.1 400 Bad Request\r\n\r\n") && it.read rescue nil } }
attempt { connect(plain.addr[1]) {} rescue $!.class }

puts "choices"
named = OpenSSL::SSL::SSLContext.new.add_certificate(GOOD.cert, GOOD.key, [MIDDLE.cert])
named.alpn_select_cb = ->(offered) { p(offered).last }
port, server = serve(Identity.make("default"), servername_cb: proc { |_, name| p(name) && named }, &:read)
connect(port, alpn_protocols: %w[h2 http/1.1]) { p it.alpn_protocol }

puts "client certificates"
mode = OpenSSL::SSL::VERIFY_PEER | OpenSSL::SSL::VERIFY_FAIL_IF_NO_PEER_CERT
[ROOT.issue("client"), Identity.make("stranger"), nil].each do |client|
  port, server = serve(GOOD, verify_mode: mode, cert_store: ROOT.store) { |socket| socket.peer_cert.subject.to_s }
  connect(port, cert: client&.cert, key: client&.key) { p server.value }
end
