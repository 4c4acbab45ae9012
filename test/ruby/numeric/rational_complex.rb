def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

operands = [3, 0, 0.5, -2/3r, Complex(1, 2), Complex(0.5, -1.5), 10**20]
[3/4r, Complex(3, -4), Complex(1/2r, 2.0), 5, 2.5].each do |left|
  %i[+ - * / fdiv == <=>].each do |operator|
    puts "#{left} #{operator}: #{operands.map { |right| attempt { left.send(operator, right) } }.join(" ")}"
  end
end
p (2/3r)**3, (2/3r)**-2, (4/9r)**0.5, Complex(1, 2)**5, Complex(1, 1)**-3, 2i**2, Complex(0.0, 2.0)**3, Complex(1, 2)**0
p [7/2r, -7/2r, 22/7r].map { |r| [r.round, r.round(half: :even), r.floor, r.ceil, r.truncate, r.round(2), r.floor(-1), r % 2, r.divmod(2/3r)] }
p (10**400 + 1).quo(3 * 10**400).to_f, (1/3r).rationalize(1/100r), { 1/2r => :half }[2/4r], { 1i => :i }[Complex(0, 1)]
p Complex(3, 4).abs, Complex(3, 4).conj, Complex.polar(2, Math::PI), Complex(1/2r, 1/3r).numerator, Complex(1, Float::NAN), Complex(0, -0.0).to_s

["1/3", " -2.5 ", "1e-2", "1_0/4", "1.5/2", "1/0", "1/x", "x", "", "3+4i", "-i", "1/2-2.5j", "2@0", "1+", "1e2i"].each do |text|
  puts [text.inspect, attempt { Rational(text) }, attempt { text.to_r }, attempt { Complex(text) }, attempt { text.to_c }].join(" | ")
end
puts attempt { Rational(0.5, "1/3") }, attempt { Rational(nil) }, attempt { Rational(:a) }, attempt { Rational("x", exception: false) }
puts attempt { Complex(1i, 1i) }, attempt { Complex(nil) }, attempt { Complex(1, :a) }, attempt { 1i.to_f }, attempt { Rational.new }
puts attempt { Numeric.new.define_singleton_method(:one) { 1 } }
