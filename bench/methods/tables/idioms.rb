module Inputs
  def grid = Array.new(20) { |row| Array.new(20) { |column| row * column % 7 } }
  def cells = Array.new(50) { |i| Cell.new(i % 7, i / 7) }
  def spots = Array.new(50) { |i| Spot.new(i % 7, i / 7) }
  def records = Array.new(50) { |i| { id: i, name: "user#{i % 9}", score: i * 1.5, tags: %i[a b].first(i % 3) } }
  def list = numbers(50)
  def shares = floats(50)
  def names = words(50)
  def counts = names.zip(list).to_h
  def nested = { a: { b: [1, { c: 2 }] }, d: "e" }
end

Cell = Struct.new(:row, :column)
Spot = Data.define(:x, :y)
__END__
Grid creation               Array.new(20) { Array.new(20, 0) }
Grid copy                   grid.map(&:dup)
Grid rotation               grid.transpose.map(&:reverse)
Grid as a key               { grid => 1 }[grid]
Grid flattening             grid.flatten.sum
Struct as a key             cells.tally.size
Struct search               cells.include?(Cell.new(9, 9))
Data as a key               spots.to_set.size
Hash as a key               records.uniq.size
Records sorted              records.sort_by { |record| [-record[:score], record[:name]] }.first
Records compared            records == records.map(&:dup)
Records matched             records.count { |record| record in { score: 10.0.., tags: [:a, *] } }
Records rekeyed             records.map { |record| record.transform_keys(&:to_s) }.last
Records summed              records.group_by { |record| record[:name] }.transform_values { |group| group.sum { |record| record[:score] } }
Deep copy                   Marshal.load(Marshal.dump(nested))
Counting                    list.each_with_object(Hash.new(0)) { |x, seen| seen[x % 5] += 1 }
Hash[]                      Hash[names.zip(list)]
Hash#find                   counts.find { |_name, count| count < 0 }
Hash#sort                   counts.sort.first
Hash#first                  counts.first
Hash#inject                 counts.inject(0) { |sum, (_name, count)| sum + count }
Hash#each_with_index        counts.each_with_index.count { |(_name, count), i| count > i }
Hash#fetch_values           nested.fetch_values(:a, :d)
Hash#clear                  hash = { a: 1 }; hash.clear; hash[:b] = 2
Hash#fetch missing          begin; nested.fetch(:z); rescue KeyError; 0; end
Array#max of Floats         [shares[1], shares[2], 0.0].max
Array#min of Strings        names.min
Array#any?(pattern)         list.any?(String)
Array#none?                 list.none?(&:negative?)
Array#index { }             list.index { |x| x < 0 }
Array#delete present        list.dup.delete(13)
Array#fill { }              list.dup.fill { |i| i }
Array#sample(n)             list.sample(3).size
Array#uniq!                 list.dup.uniq!
Array#sort_by!              list.dup.sort_by! { |x| -x }
Array#assoc                 grid.assoc(9)
Array#clear                 stack = [1, 2, 3]; stack.clear
Array#shift(n)              list.dup.shift(2)
Array#[]= beyond            sparse = []; sparse[9] = 1; sparse
Array#sum of Arrays         grid.first(4).sum([])
Array#sum of Rationals      [1r / 2, 1r / 3, 1r / 7].sum
Array#inject(:*)            shares.inject(:*)
Array#zip { }               total = 0; list.zip(list) { |a, b| total += a * b }; total
Array#repeated_permutation  [0, 1].repeated_permutation(5).count
Breadth-first queue         queue = [1]; seen = 0; (x = queue.shift; queue.push(x * 2, x * 2 + 1) if (seen += 1) < 50) until queue.empty?
Range#include?              list.count { |x| (10..40).include?(x) }
Range#step Float            (0.0..1.0).step(0.1).to_a
Range#inject                (1..20).inject(:*)
Range#each_slice            (1..50).each_slice(10).to_a
Range#min and max           (1..list.size).then { |range| range.min + range.max + range.last + range.count }
Range splat                 [*1..50]
Comparable#==               Time.at(1) == Time.at(2)
Float#clamp                 shares[3].clamp(0.0, 1.0)
Integer#between?            list[3].between?(1, 5)
Integer#coerce              list[3] + 1r / 2
Numeric#positive?           list.count(&:positive?)
Kernel#String               String(list[1])
Kernel#frozen copy          nested.dup.freeze
Module#name                 list.class.name
Method#bind_call            Kernel.instance_method(:class).bind_call(list)
Set of Symbols              Set[:a, :b].include?(:b)
Set#first                   list.to_set.first
