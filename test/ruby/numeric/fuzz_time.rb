# Seeded, so that every outcome can be compared with CRuby's. A larger count as the argument searches further.
COUNT = Integer(ARGV[0] || 60)
RANDOM = Random.new(20)

def pick(choices) = choices[RANDOM.rand(choices.size)]

def mutate(text, alphabet)
  RANDOM.rand(3).times { text = text.dup.tap { it[RANDOM.rand(text.size + 1), RANDOM.rand(2)] = pick(alphabet) } }
  text
end

def outcome
  yield.inspect
rescue ArgumentError, ZeroDivisionError => error
  error.class
end

COUNT.times do
  text = mutate(pick(["2024-02-29 13:05:09.25 +05:30", "1999-12-31T23:59:59Z", "-0044-03-15 00:00:00", "2020"]), "0159 -+:.TZ".chars << "")
  zone = mutate(pick(%w[+05:30 -0000 +01 UTC K -03:15:20]), "019-+:Z".chars << "")
  puts "#{text.inspect} #{outcome { Time.new(text) }} #{zone.inspect} #{outcome { Time.at(0, in: zone) }}"

  time = Time.at(RANDOM.rand(-10**11..10**11), RANDOM.rand(10**9), :nsec, in: RANDOM.rand(-50_000..50_000))
  format = Array.new(4) { "%#{pick(["", "", "-", "_", "^", "#", "0"])}#{pick(["", "", "1", "6", "12"])}#{pick(%w[:z ::z] + [*"A".."Z", *"a".."z"])}" }.join("|")
  puts "#{time.inspect} #{format} #{outcome { time.strftime(format) }} #{Marshal.load(Marshal.dump(time)) == time}"

  number = mutate(pick(%w[12.5e1 -3/4 1_0+2.5i 0x1f 7]), "019._e/+- i".chars << "")
  readings = %i[Integer Float Rational Complex].map { |name| outcome { send(name, number) } }
  puts "#{number.inspect} #{readings.join(" ")} #{%i[to_i to_f to_r to_c].map { |name| outcome { number.send(name) } }.join(" ")}"
end
