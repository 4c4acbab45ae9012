# Seeded edits of Hashes that share their layouts, checked against lists of pairs.
RANDOM = Random.new(3)
KEYS = {
  numbers: -> { it }, symbols: -> { :"k#{it}" }, strings: -> { "k#{it}" }, grid: -> { [it / 7, it % 7] },
  mixed: -> { [it, "k#{it}", it / 2.0, [it, :a], nil][it % 5] }
}

def store(pairs, key, value)
  index = pairs.index { it[0].eql?(key) }
  pairs[index || pairs.size] = [key, value]
end

KEYS.each do |kind, make|
  wrong = [6, 20, 90].sum do |span|
    tables = [[{}, []]]
    Array.new(400) do |step|
      hash, pairs = tables.sample(random: RANDOM)
      key = make[RANDOM.rand(span)]
      case RANDOM.rand(40)
      when 0..19 then hash[key] = step; store(pairs, key, step)
      when 20..29 then hash.delete(key); pairs.reject! { it[0].eql?(key) }
      when 30..32 then hash.shift; pairs.shift
      when 33, 34 then tables[RANDOM.rand([tables.size + 1, 3].min)] = [hash.dup, pairs.dup]
      when 35, 36 then other = Array.new(RANDOM.rand(span)) { [make[RANDOM.rand(span)], it] }.to_h; hash.merge!(other); other.each { store(pairs, *it) }
      when 37 then hash.select! { |_, value| value % 9 == 0 }; pairs.select! { |_, value| value % 9 == 0 }
      when 38 then hash.clear; pairs.clear
      end
      tables.all? { |table, list| table.to_a == list && table.keys == list.map(&:first) && table.values == list.map(&:last) && list.all? { table[_1] == _2 } }
    end.count(false)
  end
  puts "#{kind}: #{wrong} wrong"
end

large = 30_000.times.to_h { [it.to_s, it] }
copy = large.dup
29_990.times { large.delete(it.to_s) }
100.times { large[it] = it }
p large.size, large.first, copy.size, copy["17"], large["29995"], large.values.sum
