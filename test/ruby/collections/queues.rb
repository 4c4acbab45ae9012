# A long Array changes its storage while it is used from the front, which must never show.
queue = (1..12_000).to_a
total = 0
3000.times do |turn|
  total += queue.shift
  queue << turn
  queue.unshift(queue.pop) if turn % 3 == 0
  total += queue.first + queue.last + queue[5] + queue.size
  total += queue.sum if turn % 700 == 0
end
p total, queue.shift(3), queue.clone.first(2), queue.instance_variables

queue.shift
queue.concat(queue)
p queue.size

queue.shift
begin
  queue.freeze.shift
rescue FrozenError => e
  p e.receiver.size
end

stack = []
10_500.times { stack.unshift(_1) }
total -= stack.shift while stack.any?
p total, stack.shift, stack.pop, stack << 1

# Tails of a long Array share its elements until one of them changes.
tails = [Array.new(10_010) { it }]
6.times { tails << (it.even? ? tails.last.drop(1) : tails.last[1..]) }
tails[2].shift
tails[3].push(:pushed)
tails[4].unshift(:first)
tails[5].pop
tails[6][0] = :stored
tails << tails[2].drop(3).freeze << tails[2].drop(9000) << tails[3].drop(20_000)
p tails.map { [it.size, it.first(2), it.last(2), it[1, 1]] }
p tails.map { it.grep(Integer).sum }
