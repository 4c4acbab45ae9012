[0, 42, -7, 2**32, 2**32 + 5, 2**64, 3**90].each do |seed|
  random = Random.new(seed)
  p [random.rand, random.rand(100), random.rand(2**32), random.rand(2**40), random.rand(10**30), random.rand(2.5), random.seed]
  p [random.rand(1..6), random.rand(-5...5), random.rand(1.0..2.0), random.rand(1.0...2), random.bytes(5), random.random_number(0)]
end

random = Random.new(1)
700.times { random.rand }
p random.dup.rand == Marshal.load(Marshal.dump(random)).rand, random == random.dup, random.rand
p (1..10).to_a.shuffle(random:), (1..10).to_a.sample(3, random:), random.rand(Time.utc(2020)..Time.utc(2021))

srand(9)
p rand, rand(10), rand(-10), rand(2.9), rand(1...1), Random.rand(3..4), Random.random_number(9), [1, 2, 3].shuffle, srand

[0, -1, nil, 1...1, (1..), 0.0, "1"].each do |bound|
  random.rand(bound)
rescue StandardError => error
  puts "#{error.class}: #{error.message}"
end

source = Object.new.extend(Random::Formatter)
def source.bytes(count) = Random.bytes(count)
p Array.new(50) { source.random_number(3) }.uniq.sort, (0...1).cover?(source.rand), Random.urandom(3).size
