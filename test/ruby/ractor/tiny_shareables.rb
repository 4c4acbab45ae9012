# Small shareable objects keep their identity by every route, alone and inside other messages.
Warning[:experimental] = false

Event = Data.define(:id, :payload)
class Guarded
  def initialize_copy(_other) = raise("a shareable object is not copied")
end
TABLE = Ractor.make_shareable(Array.new(500) { "row #{it}" })
NAME = "constant #{1}".freeze

def samples(n)
  text = "text #{n}".freeze
  [
    text, [n, 0.5, 2**70].freeze, [2**400].freeze, Event.new(n, [text, text].freeze), Event.new(n, TABLE), Event.new(n, NAME),
    Event.new(n, TABLE[n]), Event.new(n, Ractor.main), (n..n + 1), Guarded.new.freeze, Object.new.freeze, ("long" * 900).freeze,
    ("longer" * 900).freeze,
    *[{ "key #{n}" => ["é#{n}"] }, { id: n }, Set[n, "member"], [].tap { it << it }].map { Ractor.make_shareable(it) }
  ]
end

back = Ractor::Port.new
echo = Ractor.new(back) { |out| loop { out << Ractor.receive } }
relay = Ractor.new(echo) { |out| loop { out << Ractor.receive } }
trip = ->(message, move: false) { relay.send(message, move:) && back.receive }

puts "alone: #{(1..150).all? { |n| samples(n).all? { trip.(it).equal?(it) } }}"
list = samples(1)
puts "in a copy: #{trip.(list).zip(list).all? { _1.equal?(_2) }}"
list = samples(2)
puts "in a move: #{trip.(list.dup, move: true).zip(list).all? { _1.equal?(_2) }}"
large = Ractor.make_shareable(list + samples(3) + Array.new(100) { [it] })
puts "in a large shareable: #{trip.(large).equal?(large) && large.all? { trip.(it).equal?(it) }}"
nested = 40.times.inject(inner = Ractor.make_shareable({ "deep" => ["down"] })) { |value, _| [value] }
puts "deep in a copy: #{trip.(nested).flatten[0].equal?(inner)} #{trip.(inner.keys[0]).equal?(inner.keys[0])}"
cells = 100.times.each_with_object([nil]) { |n, all| all << trip.([n, all.last].freeze) }
puts "a growing list: #{cells.each_cons(2).all? { |before, cell| trip.(cell)[1].equal?(before) }}"

keeper = Ractor.new(back) do |out|
  seen = {}.compare_by_identity
  loop { Ractor.receive.then { |object| out << [seen[object] = seen.fetch(object, 0) + 1, object.object_id] } }
end
ask = ->(object) { (keeper << object) && back.receive }
list = samples(4)
list.each_slice(2) { it[0].object_id }
puts "ids: #{list.all? { ask.(it) == [1, it.object_id] }}"
3000.times { ask.([it].freeze) }
GC.start
puts "later: #{list.all? { ask.(it) == [2, it.object_id] }} #{ask.(list[3].payload[0]) == [3, list[0].object_id]}"
puts "equal but distinct: #{Array.new(2) { ask.(Event.new(1, 2))[0] }}"
key = Object.new.freeze
puts "as a key: #{trip.({ key => 1 })[key]} #{Ractor.new(Ractor.make_shareable({ key => 2 }), key) { _1[_2] }.value}"
puts "a duplicate: #{trip.(twin = list[1].clone).then { [it.equal?(twin), it.equal?(list[1])] }}"

numbers = [*1..50, 2**40, *Array.new(50) { it / 4.0 }, nil, 7]
puts "numbers: #{[numbers, numbers.rotate(51), [1, *[-0.0] * 9000], Array.new(300_000) { it * 0.5 }].all? { trip.(it).eql?(it) }}"
