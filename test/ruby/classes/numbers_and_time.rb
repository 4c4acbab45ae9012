require_relative "examples"

class Meters < Numeric
  attr_reader :value

  def initialize(value) = @value = value
  def coerce(other) = [Meters.new(other), self]
  def <=>(other) = value <=> (Meters === other ? other.value : other)
  def to_i = value.to_i
  def to_f = value.to_f
  def inspect = "#{value}m"
  %i[+ - * /].each { |name| define_method(name) { |other| Meters.new(value.send(name, Meters === other ? other.value : other)) } }
end

show_examples(binding)
__END__
%i[sin cos tan asin atan sinh cosh tanh asinh atanh expm1 log1p].map { Math.send(it, 0.5).round(14) }
[Math.acosh(2).round(14), Math.atan2(-0.0, -1), Math.atan2(1, 0), Math.cbrt(-27), Math.log(8, 2), Math.log(0), Math.log(2**2000).round(9)]
[-> { Math.acos(2) }, -> { Math.log(-1) }, -> { Math.sqrt("4") }, -> { Math.sin(nil) }, -> { Math.log(2, -1) }].map { it.call rescue $! }
[-> { Float::NAN.to_i }, -> { Float::INFINITY.round }, -> { (-1 / 0.0).to_r }, -> { 1.0.divmod(0) }].map { it.call rescue $! }
[2.0**0.5, 0.0**0.5, (-0.0)**0.5, Float::INFINITY**0.5, (-8)**(1.0 / 3), 4**-2, 4**0.5r, 0**-1.0]
z = Complex(3r / 2, -2); [z.magnitude, z.denominator, z.numerator, z.real?, z.rectangular, z.imag, z.angle.round(12), z.conjugate]
[Complex.rect(1, 2)**-2, Complex.polar(2, Math::PI).real, Complex("1@0"), Complex(1, 0).to_r, Complex(1, 2).rationalize]
m = Meters.new(-7); [m.magnitude, -m, m.integer?, m.real?, m.rect, m.imaginary, m.phase, m.conjugate, m.to_int, m.denominator]
[m.modulo(3), m.div(2), m.fdiv(2), m.zero?, m.nonzero?, m.negative?, m.finite?, m.round, m.abs2, 1 + m, m.clamp(..-9), m.dup.equal?(m)]
Meters.new(1).step(Meters.new(4), 2).to_a
def m.extra = 1
[10.pow(20, 7), 10.pow(0, 1), -3.pow(3, 5), 3.pow(3, -5), 25.round(-1, half: :even), 2.5.round(half: :down), 12.34.floor(-1), 7.ceildiv(-2)]
[0.1.rationalize(1r / 100), 1e22.to_s, 1e-5.to_s, 123456789012345.678.to_s, 5e-324.prev_float, 1.0.step(2.0, 0.25).size, 3.14.truncate(1)]
[Integer("0b1_0", exception: false), Integer("z", 36), Float("1_0.5"), Float("1.", exception: false), Rational("1.5/2", exception: false), "1/3x".to_r]
[Random.ancestors.first(3), Random::Base.instance_methods(false).sort, Random.new(42).rand(1.0..2.0), Random.new(42).bytes(3)]
Random::Base.new
t = Time.gm(2024, "feb", 29, 23, 59, 58.25r); [t.ctime, t.mon, t.mday, t.hour, t.sec, t.isdst, t.usec, t.subsec, t.gmt?, t.gmtoff]
[t.tv_sec, t.tv_usec, t.tv_nsec, %i[sunday? monday? tuesday? wednesday? thursday? friday? saturday?].select { t.send(it) }]
[t.getlocal("-08:00"), t.getlocal("+05:45").getgm, t.getlocal("K").asctime, t.getlocal(3601).inspect, t.round, t.ceil(1), t + 1.75]
[Time.mktime(2023, 2, 31), Time.utc(2023, 12, 31, 24), Time.utc(2023, 6, 30, 23, 59, 60), Time.utc(-1, 1, 1).iso8601, Time.utc(12_345).xmlschema(2)]
[[2023, 13], [2023, 0], [2023, 1, 32], [2023, 1, 1, 25], [2023, 1, 1, 1, 60], [nil], [2023, 1.9, "07"]].map { Time.utc(*it) rescue $! }
[Time.new("2024-12-25 01:02:03.456 +09:00").to_a, Time.at(1.5, in: "-00:00"), Time.at(0, 1500, :millisecond).utc, Time.at(-0.25).utc.to_f]
[t.strftime("%-d|%e|%3N|%j|%U|%G-%V|%s|%^a|%10B|%:z|%P"), t.deconstruct_keys(%i[year subsec]), Marshal.restore(Marshal.dump(t)) == t]
[true & nil, true ^ 1, false | 0, nil & 1, TrueClass.instance_methods(false).sort, FalseClass.instance_method(:&).arity, nil.to_a, nil.to_r]
