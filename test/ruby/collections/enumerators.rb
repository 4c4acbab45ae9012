e = Enumerator.new(2) do |out|
  p out.yield(1, 2)
  out << 3
  :done
end
p e.size, e.peek, e.next_values
e.feed(:fed)
p e.next
begin
  e.next
rescue StopIteration => stop
  p stop.message, stop.result
end
p e.rewind.next

items = [1]
cursor = items.each
p cursor.next
items << 2
p cursor.next, loop { cursor.next }

p %w[a b].each.with_index(1).to_a, %w[a b].map.with_index { _1 * _2 }, [1, 2].each_slice(2), 1.to_enum(:step, 5, by: 2)
p ([1].each + [2]).to_a, [1].chain(2..3).size, Enumerator.product(1..2, %i[a b]).to_a, Enumerator.produce(1) { _1 * 2 }.take(4)

lazy = (1..).lazy.map { puts "map #{_1}"; _1 * 2 }.select { _1 % 3 == 0 }.take(2)
p lazy, lazy.to_a, lazy.eager.class
n = (1..).lazy
p n.flat_map { [_1, -_1] }.uniq(&:abs).zip(4..).drop(1).first(2), n.with_index.take_while { _2 < 2 }.to_a, n.each_slice(2).map(&:sum).next
p n.filter_map { _1 if _1.even? }.drop_while { _1 < 5 }.first, n.take(3).size, n.grep(2..3).first(2), n.chunk { _1 / 2 }.first(2)
