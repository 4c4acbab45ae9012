# Hot code of the commonest sorts, so that the parts of the JIT that compile it are in the cache.
Entry = Struct.new(:key, :weight)

class Tally
  attr_reader :total

  def initialize(start = 0, step: 1)
    @total = start
    @step = step
    @counts = Hash.new(0)
  end

  def add(*entries)
    entries.each { |entry| @counts[entry.key] += @step if !@counts.key?(:none) }
    @total = (@total * 31 + entries.size * 2**33) % 1_000_003
  end

  def each_count = @counts.each { |key, count| yield key, count }
end

def exercise(random, tally, index)
  low, high = [index & 7, random.rand(9)].sort
  row = Array.new(3) { |column| column * 0.5 + low }
  row[1] = row.max + row.sum / 2
  row << Math.sqrt(high).round(1)
  tally.add(Entry.new("k#{low}", high), *[Entry.new(:other, 1)])
  tally.each_count { |_, count| break if count <= 0 }
  scale = ->(value) { value.zero? ? 1 : value <=> 2 }
  2.times.sum { scale.call(it) } + row.each_with_index.map { |value, at| value.floor ^ at }.min_by(&:abs) + Tally.new(step: 2).total
end

random, tally = Random.new(1), Tally.new
producer = Fiber.new { loop { Fiber.yield(exercise(random, tally, tally.total)) } }
("1.5".to_f * 1500).round.times { |index| producer.resume + (Integer(index.odd? ? "x" : "1") rescue 0) }
[[2, "b"], [1, "a"]].sort_by { |pair| pair }.flatten.group_by(&:class).fetch(String).sort.uniq
