# The output was recorded with the Puma gem's own extension.
require "puma/puma_http11"

def parse(*pieces)
  parser, env, buffer, read = Puma::HttpParser.new, {}, "".b, 0
  pieces.each do |piece|
    read = parser.execute(env, buffer << piece.b, read)
    return [env, read, parser.body] if parser.finished?
  end
  [:unfinished, read]
rescue Puma::HttpParserError => error
  error.message[0, 90]
end

REQUEST = "POST /a/b%20c;x?q=1&r=?#top HTTP/1.1\r\nHost: h\r\nContent-Length: 4\r\nX-A:  1 \t\r\nx-a:2\r\nX_B: é\r\nEmpty:\r\n\r\nbody"

p parse(REQUEST), parse(*REQUEST.b.chars)
p parse("OPTIONS * HTTP/1.0\r\n\r\n"), parse("GET http://h:1/p?q HTTP/1.1\r\n\r\n"), parse("CONNECT h:443 HTTP/1.1\r\n\r\n")
p parse("GET //a//b? HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\n")
["\x16\x03\x01", "get / HTTP/1.1\r\n", "GET / HTTP/1.1\n", "GET  / H", "GET /<", "\r\n"].each { p parse(it) }
["A b: c", " folded", "A: \0", "A: b\rc", ": x", "A\r\n"].each { p parse("GET / HTTP/1.1\r\n#{it}") }
p parse("GET /#{"a" * 8192} HTTP/1.1\r\n\r\n"), parse("GET /?#{"a" * 10_241} HTTP/1.1\r\n\r\n")
p parse("GET / HTTP/1.1\r\n#{"a" * 257}: b\r\n\r\n"), parse("GET / HTTP/1.1\r\na: #{"b" * 81_921}\r\n\r\n")
p parse("GET / HTTP/1.1\r\na: ", "b" * 120_000)

random = Random.new(1)
outcomes = Array.new(1500) do
  text = REQUEST.b
  random.rand(1..2).times { text[random.rand(text.size), random.rand(2)] = " \t\r\n:/?#%*\"a1_\0\x7f\xff".b.chars.sample(random:) }
  text = text[0, random.rand(1..text.size + 40)]
  cut = random.rand(text.size)
  parse(*[text[0, cut], text[cut..]].reject(&:empty?))
end
p outcomes.map(&:class).tally, outcomes.inspect.sum
