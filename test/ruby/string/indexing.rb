def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

["hello", "héllo wörld", "日本語"].each do |s|
  p [0, 1, -1, s.size, -s.size - 1].map { |i| s[i] }
  p [[0, 2], [1, 99], [s.size, 1], [s.size + 1, 1], [-2, 5], [0, -1]].map { |i, n| s[i, n] }
  p [0..1, 1...-1, 2.., ..-2, 5..1, 20..21].map { |range| s[range] }
  p s["l"], s[/(.)(.)/, 2], s.chr, s.ord, s.byteslice(1, 3), s.byteslice(-2..), s.getbyte(-1), s.reverse
end

s = +"héllo"
s[0] = "J"
s[1, 2] = "è"
s[-2..] = "ns"
s["n"] = "NN"
s[/(N)(N)/, 2] = "!"
p s, s.insert(1, "__"), s.insert(-2, "-"), s.slice!(1..2), s.slice!(-1), s.slice!("zz"), s
p s.prepend("a", "b"), s.concat(s, 33, s), s << 0x3042, s.bytesplice(0, 2, "xyz", 1, 2), s.clear
try { s[3] = "x" }
try { s["q"] = "x" }
try { s[4..5] = "x" }
try { s << -1 }
try { s << 0xd800 }
try { "é".dup.bytesplice(1, 1, "x") }
try { "frozen".freeze << "x" }
try { "abc"[nil] }

# Long strings move between representations as they are edited, and keep an index of their characters.
long = +"aé日😀" * 200
p long.size, long[401], long[797..], long[33, 4]
40.times { |i| (long << "ß#{i}")[-2].then { |char| long[i * 7] = char } }
p long.size, long.sum, long[-5..], long[280, 3], long.valid_encoding?
copy = long.dup
long.setbyte(1, 0xff)
p long.valid_encoding?, long.size, copy.valid_encoding?, copy == long
ascii = +"." * 1000
1000.times { |i| ascii[i] = (97 + i % 26).chr if ascii.getbyte(i) == 46 }
ascii.slice!(0, 10)
ascii.chop!
ascii.insert(500, "é")
p ascii.size, ascii[498, 5], ascii.end_with?("k"), ascii.ascii_only?
