require "time"

module Inputs
  def integer = 1_234_567
  def float = 1234.5678
  def big(n) = 7**(n * 10)
  def fraction = Rational(22, 7)
  def complex = Complex(1.5, 2.5)
  def random = Random.new(1)
  def time = Time.utc(2024, 5, 17, 12, 30, 45)
  def later = time + 3600
  def document(n) = words(n).each_with_index.map { |name, id| { id:, name:, score: id * 0.5, tags: [:a, nil] } }
  def dumped(n) = Marshal.dump(document(n))
end
__END__
Integer#**             integer**2
Integer#bit_length     integer.bit_length
Integer#chr            (integer & 127).chr
Integer#clamp          integer.clamp(0, 100)
Integer#digits         integer.digits
Integer#divmod         integer.divmod(7)
Integer#downto         total = 0; n.downto(1) { |i| total += i }; total
Integer#fdiv           integer.fdiv(3)
Integer#gcd            integer.gcd(86_400)
Integer#pow            integer.pow(65_537, 1_000_000_007)
Integer#round          integer.round(-2)
Integer#step           total = 0; 1.step(n, 2) { |i| total += i }; total
Integer#times.map      n.times.map { |i| i * 2 }
Integer#to_s           integer.to_s
Integer#to_s(2)        integer.to_s(2)
Integer.sqrt           Integer.sqrt(integer)
Integer 64-bit         (integer * 0x9e3779b97f4a7c15 & 0xffffffffffffffff) >> 33
Integer#+ big          (big + big).odd?
Integer#* big          (big * big).odd?
Integer#% big          big % 1_000_003
Integer#to_s big       big.to_s
Kernel#Integer         Integer("12345")
Kernel#Float           Float("123.45")
Kernel#rand            rand(100) # varies
Random#rand            random.rand
Random#rand Range      random.rand(1..6)
Float#%                float % 7
Float#**               float**1.5
Float#** Integer       float**3
Float#divmod           float.divmod(7)
Float#floor            float.floor
Float#floor(2)         float.floor(2)
Float#round            float.round
Float#round(2)         float.round(2)
Float#step             total = 0.0; 0.0.step(n, 0.5) { |x| total += x }; total
Float#to_s             float.to_s
Math.atan2             Math.atan2(float, 100.0)
Math.exp               Math.exp(float / 1000)
Math.hypot             Math.hypot(float, 3.0)
Math.log               Math.log(float)
Math.sin               Math.sin(float)
Math.sqrt              Math.sqrt(float)
Kernel#Rational        Rational(integer, 12)
Rational#+             fraction + fraction
Rational#*             fraction * 3
Rational#<=>           fraction <=> 3
Rational#round         fraction.round(2)
Rational#to_f          fraction.to_f
Complex#*              complex * complex + complex
Complex#abs            complex.abs
Process.clock_gettime  Process.clock_gettime(Process::CLOCK_MONOTONIC) # varies
Time.at                Time.at(1_700_000_000)
Time.new               Time.new(2024, 5, 17, 12, 30, 45, "+02:00")
Time.now               Time.now # varies
Time.utc               Time.utc(2024, 5, 17)
Time#+                 time + 60
Time#-                 later - time
Time#<                 time < later
Time#iso8601           time.iso8601
Time#strftime          time.strftime("%Y-%m-%d %H:%M:%S")
Time#to_f              time.to_f
Time#to_i              time.to_i
Time#to_s              time.to_s
Time#year              Time.at(1_700_000_000).year
Marshal.dump           Marshal.dump(document).size
Marshal.dump Integer   Marshal.dump(numbers)
Marshal.load           Marshal.load(dumped)
