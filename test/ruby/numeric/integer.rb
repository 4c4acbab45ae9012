def attempt
  yield
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

edges = [0, 1, -1, 7, -13, 2**31, -(2**32) - 1, 2**53 - 1, -(2**53), 2**64 + 3, -(10**30)]
%i[+ - * / % divmod remainder fdiv div ceildiv & | ^ <=> gcd lcm].each do |operator|
  puts "#{operator} #{edges.values_at(0, 4, 7, 10).product(edges).map { |a, b| attempt { a.send(operator, b) } }.join(" ")}"
end
edges.each do |n|
  p [n << 3, n >> 33, ~n, n[0], n[40], n[2, 5], n[1..3], n.bit_length, n.size, n.to_s(36), n**3, n.pow(77, 1009), n.pow(5, -(2**70))]
  p [n.round(-1), n.floor(-2), n.ceil(-2), (n - 1).truncate(-1), Integer.sqrt(n.abs), n.abs.digits.sum, n.abs.digits(1000), n.to_f]
end
p [25, 35, -25].map { |n| %i[up even down].map { |half| n.round(-1, half:) } }
p 2**-2, 4**0.5, (-8)**(1.0 / 2), 8**Rational(1, 3), 2**53 + 1 > 2.0**53, 10**400 < Float::INFINITY
p 65.chr, 200.chr, 0x20ac.chr("UTF-8"), 3.times.size, 1.upto(4).size, 4.downto(1).to_a

["0x1f", "0b11", "0o17", "017", "0_8", "1_000", "1__0", " 12 ", "-", "+-1", "0x", "0x_1", "1 2", "", "1\0", "9" * 25].each do |text|
  p [text, attempt { Integer(text) }, text.to_i, text.to_i(16), Integer(text, 16, exception: false)]
end
puts attempt { 1 + nil }, attempt { 1 + "1" }, attempt { 1 < "1" }, attempt { 1 < nil }, attempt { 1 & 1.5 }, attempt { 256.chr }
puts attempt { Integer(nil) }, attempt { Integer(Float::NAN) }, attempt { Integer(1, 2) }, attempt { Integer("7", "8") }, attempt { Integer("7", nil) }, attempt { 1.to_s(37) }
puts attempt { 2**(2**64) }, attempt { 1 << 2**70 }, attempt { 0**-1 }, attempt { 1.pow(-1, 3) }, attempt { Integer.sqrt(-1) }
