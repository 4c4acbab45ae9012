# Methods that change algorithm with the size of their operands, on seeded values either side of each change.
RANDOM = Random.new(7)

def check(label, count = 60)
  values = Array.new(count) { yield }
  puts "#{label}: #{values.inspect.sum} #{values.inspect.each_byte.reduce(0) { |sum, byte| (sum * 31 + byte) % 1_000_000_007 }}"
end

def sized(*bits) = RANDOM.rand(2**bits.sample(random: RANDOM))

check("gcd") { common = sized(1, 30, 300); (sized(8, 31, 52, 250, 900) * common).gcd(-sized(8, 32, 260, 900) * common) }
check("pow") { (sized(8, 31, 70) - 99).pow(sized(0, 5, 40, 70), (sized(1, 30, 31, 32, 60) + 1) * [1, -1].sample(random: RANDOM)) }
check("digits") { (sized(0, 40, 64, 700) << RANDOM.rand(2) * 200).digits([10, 37, 256, 2**40, 2**70].sample(random: RANDOM)) }
check("Float") { Float("#{sized(0, 10, 40, 52)}.#{"0" * RANDOM.rand(3)}#{sized(3, 20, 40)}") }
check("Float#**") { ((RANDOM.rand - 0.5) * 10**RANDOM.rand(-9..9))**RANDOM.rand(1..9) }
check("Time#to_f") { Time.at(sized(10, 31, 33, 60) - 500, RANDOM.rand(10**9), :nsec).to_f }
check("Time#-") { Time.at(sized(10, 31, 40), RANDOM.rand(10**9), :nsec) - Time.at(sized(10, 31), RANDOM.rand(10**9), :nsec) }
check("Time.new") do
  time = Time.new(sized(5, 11, 15) - 9, *[1..12, 1..31, 0..23, 0..59, 0..60].map { RANDOM.rand(it) }, ["Z", "-03:30", 7201, 7r / 2].sample(random: RANDOM))
  [time.to_r, time.to_s, time.iso8601(RANDOM.rand(3))]
end
check("sort") { Array.new(sized(2, 6, 8)) { sized(*[[3], [20], [32], [33, 52]].sample(random: Random.new(RANDOM.rand(2)))) - 5 }.sort }
check("sort Strings") { prefix = "p" * RANDOM.rand(3); Array.new(sized(3, 6)) { prefix + Array.new(sized(0, 4)) { %W[a b \0 é].sample(random: RANDOM) }.join }.sort }
