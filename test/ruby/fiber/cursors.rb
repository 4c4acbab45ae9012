# External iteration of the builtin iterators that need no fiber, and of chains of enumerators in compiled code.
def drain(cursor, limit = 5)
  seen = []
  limit.times { seen << cursor.peek_values << cursor.next }
  seen
rescue StopIteration => error
  [seen, error.result]
end

[1..3, 1...3, -1.., 3..1, 1..2.5, (2**53 - 2).., (2**53 - 2)..(2**53 - 1)].each { p drain(it.each) }
[3.times, 0.times, -1.times, [1, 2].cycle, [].cycle, [1, 2].cycle(2)].each { p drain(it) }

items = [1, 2, 3]
wheel = items.cycle
p wheel.next, wheel.next
items.pop(2)
p wheel.next, items.push(4), wheel.next, wheel.rewind.next, (wheel.dup rescue $!)
items.clear
p drain(wheel)

odd = Class.new(Range) { def each = yield(:own) }
p drain(odd.new(1, 3).to_enum)

def weigh(list) = list.reverse_each.with_index(1).with_object(2).sum { |(item, place), scale| item * place * scale }
p Array.new(1500) { weigh([1, 2, it]) }.sum, weigh(1..3), weigh([])
