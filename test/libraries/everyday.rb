# One ordinary job for each library that nothing else here uses.
require "socket"
require "stringio"
require "tmpdir"

def job(feature)
  require feature
  puts "#{feature}: #{yield.inspect}"
end

# Gives the port of a server that greets, and answers each line with what the block gives.
def line_server(greeting)
  listener = TCPServer.new("127.0.0.1", 0)
  Thread.new do
    client = listener.accept
    client.write(greeting)
    client.each_line(chomp: true) { client.write(yield(it)) }
  end
  listener.addr[1]
end

Dir.mktmpdir do |folder|
  job "pstore" do
    store = PStore.new("#{folder}/store")
    store.ultra_safe = true
    store.transaction { store[:a] = [1, "x"] }
    store.transaction(true) { store[:a] }
  end
end

job "rexml/document" do
  document = REXML::Document.new("<?xml version='1.0' encoding='ISO-8859-1'?><a><b>\xE9&amp;</b><b><![CDATA[q]]></b></a>".b)
  REXML::XPath.match(document, "//b").map(&:text)
end

job("rdoc") { RDoc::Markup::ToHtml.new(RDoc::Options.new).convert("*bold* +code+") }

job "net/smtp" do
  in_message = false
  port = line_server("220 hello\r\n") do |line|
    in_message = line == "DATA" || (in_message && line != ".")
    line == "DATA" ? "354 go on\r\n" : ("250 ok\r\n" unless in_message)
  end
  Net::SMTP.start("127.0.0.1", port) { it.send_message("Subject: x\n\nbody", "a@a.test", "b@a.test").status }
end

job "open-uri" do
  require "zlib"
  body = Zlib.gzip("zipped")
  port = line_server("") { "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: #{body.size}\r\n\r\n".b + body if it.empty? }
  URI.open("http://127.0.0.1:#{port}/", proxy: nil, &:read)
end

job "expect" do
  reader, writer = IO.pipe
  writer << "login: 42 more"
  [reader.expect(/(\d+) /), reader.expect("never", 0), reader.expect("re")]
end
