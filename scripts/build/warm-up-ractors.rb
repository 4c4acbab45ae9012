# Loaded by warm-up.rb. Its Ractors also warm the workers' own code cache, so they do the commonest things and reach the JIT.
Warning[:experimental] = false

module Jobs
  Row = Struct.new(:name, :weights)
  Span = Data.define(:name, :range)
  LIMITS = { depth: 3, scale: 0.5, names: %w[a b] }.then { Ractor.make_shareable(it) }

  class Tally
    attr_reader :total

    def initialize(total = 0, unit: 1)
      @total = total
      @unit = unit
    end

    def add(amount) = @total = (@total * 31 + amount * @unit) % 1_000_000_007
  end

  def self.weigh(value)
    case value
    when Hash then value.sum { |key, item| key.size + weigh(item) }
    when Array then value.inject(0) { |sum, item| sum + weigh(item) }
    when String then value.size
    when Float then (value * LIMITS[:scale]).to_i
    else value.even? ? value >> 1 : value & 7
    end
  end

  def self.run(rows, count)
    tally = Tally.new(unit: 2)
    seen = Hash.new(0)
    count.times do |index|
      row = rows[index % rows.size]
      seen["#{row.name}-#{index % 3}"] += 1
      tally.add(weigh({ id: index, ratio: index / 2.0, weights: row.weights.map { it + 1 }, name: row.name }))
    end
    count -= 1 while count > 0 && tally.total != 0
    [tally.total, seen.keys.sort.select { |key| key < "b" }]
  end
end

rows = Ractor.make_shareable(Array.new(40) { Jobs::Row.new("row #{it}", [it, 2]) })
replies = Ractor::Port.new
worker = Ractor.new(rows, replies) do |table, port|
  while (job = Ractor.receive)
    port << { id: job[:id], result: Jobs.run(table, job[:count]), "text" => job[:text] << "!" }
  end
  :done
end
[1, 1, 1, 6000].each_with_index { |count, id| worker.send({ id:, count:, text: +"job" }) }
3.times { replies.receive }
Ractor.select(replies)
worker.send(nil).value
Ractor.new(Jobs::Span.new(:all, 1..2)) { |span| span.with(name: :some) }.value
Array.new(3) { Ractor.new(it) { |number| [number, 0.5] } }.each(&:join)
