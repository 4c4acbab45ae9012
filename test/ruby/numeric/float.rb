def attempt
  yield
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

values = [0.0, -0.0, 0.1, 2.5, -3.5, 2.675, 1e-5, 1234.5678, 1e15, 1e16, 1.5e300, 5e-324, Float::INFINITY, Float::NAN]
values.each do |x|
  p [x, -x, x.next_float, x.prev_float, x <=> 1, x % 2, x % -2, attempt { x.divmod(0.75).last }, x.infinite?]
  next unless x.finite? && x.abs < 1e20
  p [x.to_i, x.round, x.round(half: :even), x.round(half: :down), x.floor, x.ceil, x.round(2), x.floor(1), x.ceil(3), x.round(-2), x.round(16)]
end
p 0.1.to_r, 0.1.rationalize, 3.14.rationalize(0.01), 1.5.numerator, 0.1 + 0.2, 7.0.remainder(-3), 1.0.eql?(1), 1.0 == 1
puts attempt { Float::NAN.to_i }, attempt { 1.0.divmod(0) }, attempt { 1.0 % 0 }, attempt { 1 % 0.0 }, attempt { 1.0.round(half: :odd) }

["1.5", "1_0.2_5", "1.", ".5", "1.e2", "1e", "1e+3", "-0", "0x1.8p1", "1__0", " 1 ", "1x", "", "NaN", "1e400"].each do |text|
  p [text, attempt { Float(text) }, text.to_f]
end

p 1.step(10, 4).to_a, 1.0.step(2.0, 0.25).to_a, 1.step(0, -0.5).to_a, 1.step(by: 2, to: 5).to_a, 1r.step(2, 1/2r).to_a
p 1.step(10, 3), 1.step(by: 2).first(2), 0.0.step(1.0, 0.1).size
puts attempt { 1.step(5, 0) {} }, attempt { 1.step(5, "1") {} }

p Math.sqrt(2), Math.cbrt(27), Math.log(8, 2), Math.log2(2**2000), Math.log10(1000), Math.hypot(3, 4), Math.frexp(10), Math.ldexp(0.5, 4)
p Math.gamma(10), [Math.gamma(0.5), Math.gamma(4.3), Math.lgamma(200.5).first, Math.erf(0.5), Math.erfc(2)].map { format("%.12g", it) }
puts attempt { Math.sqrt(-1) }, attempt { Math.log("1") }, attempt { Math.acos(2) }

class Length
  include Comparable
  attr_reader :metres
  def initialize(metres) = @metres = metres
  def <=>(other) = Length === other ? metres <=> other.metres : nil
  def coerce(number) = [Length.new(number), self]
  def +(other) = Length.new(metres + other.metres)
end
p (1 + Length.new(2)).metres, 1.5 < Length.new(2), Length.new(1) == 1, Length.new(5).clamp(..Length.new(3)).metres, 5.between?(1, 5)
puts attempt { Length.new(1) < 1 }, attempt { 1.clamp(3, 2) }, attempt { 1.clamp(1...2) }
