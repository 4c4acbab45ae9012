# Seeded random graphs, with cycles, aliases and frozen parts, keep their contents, structure and isolation on a round trip.
# An argument multiplies the number of seeds.
Warning[:experimental] = false
SEEDS = 10 * Integer(ARGV[0] || 1)

Pair = Struct.new(:left, :right)
Box = Data.define(:item)
class Node
  attr_accessor :first, :second
end
class Path < Array; end
class Label < String; end
class Failure < StandardError; end
module Tagged; end

# CRuby can copy these, but neither move nor share all of them.
def native(random)
  case random.rand(5)
  when 0 then Time.at(random.rand(10**9), random.rand(1000), :nsec, in: "+02:00")
  when 1 then Failure.new("failure #{random.rand(9)}")
  when 2 then KeyError.new("missing", key: :key, receiver: 1)
  when 3 then "key=#{random.rand(99)}".match(/(?<name>\w+)=(\d+)?/)
  else Errno::ENOENT.new("path")
  end
end

def leaf(random, natives = false)
  case random.rand(natives ? 22 : 20)
  when 0 then random.rand(1000) - 500
  when 1 then random.rand(2**53) + 2**31
  when 2 then -random.rand(2**200)
  when 3 then random.rand * 1e10
  when 4 then [:a, :"日本", :"é"].sample(random:)
  when 5 then [nil, true, false, -0.0, Float::INFINITY].sample(random:)
  when 6 then "é#{random.rand(100)}" * random.rand(40)
  when 7 then random.bytes(random.rand(50))
  when 8 then "frozen #{random.rand(9)}".freeze
  when 9 then Rational(random.rand(50), 7)
  when 10 then Complex(random.rand(9), 1.5)
  when 11 then (random.rand(9)...20)
  when 12 then Regexp.new("a#{random.rand(9)}+", Regexp::IGNORECASE)
  when 13 then [Node, Comparable, Encoding::UTF_16LE, Node.singleton_class, Ractor.main.default_port].sample(random:)
  when 14 then [2**26, 2**31, 2**53, 2**62].sample(random:) * [1, -1].sample(random:) - random.rand(2)
  when 15 then "été".encode(%w[UTF-16LE ISO-8859-1 UTF-32BE].sample(random:))
  when 16 then Label.new("label #{random.rand(9)}")
  when 17 then -"interned #{random.rand(9)}"
  when 18 then (+"a"..+"z")
  when 19 then :"symbol #{random.rand(5000)}"
  else native(random)
  end
end

KEYS = [%i[id name], %i[id size name], %w[id name], [:id, "name", :日本], %i[name id]].map { Ractor.make_shareable(it) }.freeze

def container(random)
  case random.rand(11)
  when 0 then []
  when 1 then {}
  when 2 then Node.new
  when 3 then Pair.new
  when 4 then Path.new
  when 5 then {}.compare_by_identity
  when 6 then Hash.new(random.rand(9))
  when 7 then Node.new.extend(Tagged)
  when 8 then Array.new(300) { it }.tap { |queue| queue.shift until queue.size == 250 }
  else KEYS.sample(random:).to_h { [it, nil] }
  end
end

def graph(random, size, natives: false)
  nodes = Array.new(size) { container(random) }
  pick = -> { random.rand(3) == 0 ? leaf(random, natives) : nodes.sample(random:) }
  nodes.each do |node|
    case node
    when Array then random.rand(5).times { node << (random.rand(6) == 0 ? Box.new(pick.()) : pick.()) }
    when Hash
      next node.transform_values! { pick.() } if node.any?
      random.rand(24).times { node[node.compare_by_identity? ? pick.() : leaf(random)] = pick.() }
      node.shift if random.rand(3) == 0
    when Pair then node.left, node.right = pick.(), pick.()
    else node.first, node.second = pick.(), Set[random.rand(9), :member].freeze
    end
  end
  nodes.each { it.freeze if random.rand(3) == 0 }
  random.rand(2) == 0 ? nodes : random.rand(70).times.reduce(nodes) { |inner, depth| depth.odd? ? [inner] : { inner: } }
end

def parts(object)
  case object
  when Array, Pair, Set then object.to_a
  when Hash then object.to_a.flatten(1)
  when Box then [object.item]
  when Node then [object.first, object.second]
  end
end

def containers(root)
  numbers = { root => 0 }.compare_by_identity
  work = [root]
  work.each { |object| parts(object).each { numbers[it] ||= (work << it).size - 1 if parts(it) } }
  numbers
end

def describe(leaf) = [leaf.class, leaf.frozen?, leaf.inspect, (leaf.encoding if String === leaf)]

# CRuby does not rehash the copy of a Hash that compares by identity.
def finds_its_keys?(object) = !(Hash === object) || object.compare_by_identity? || object.all? { |key, value| object[key].equal?(value) }

def outline(root)
  numbers = containers(root)
  numbers.keys.map do |object|
    traits = [object.class, object.frozen?, Tagged === object, finds_its_keys?(object), (object.default if Hash === object)]
    [*traits, parts(object).map { numbers[it] || describe(it) }]
  end
end

replies = Ractor::Port.new
echo = Ractor.new(replies) do |out|
  while (message = Ractor.receive)
    out << [outline(message), message]
  end
end

failures = (1..SEEDS).reject do |seed|
  random = Random.new(seed)
  original = graph(random, 1 + random.rand(25), natives: true)
  expected = outline(original)
  echo << original
  seen, back = replies.receive
  pairs = containers(original).keys.zip(containers(back).keys)
  seen == expected && outline(back) == expected && outline(original) == expected && expected.all? { it[3] } &&
    pairs.all? { |mine, theirs| mine.equal?(theirs) == Ractor.shareable?(mine) }
end
p copied: failures

failures = (1..SEEDS).reject do |seed|
  original = Ractor.make_shareable(graph(Random.new(1000 + seed), 12))
  inner = containers(original).keys.last
  echo << [inner] << original
  replies.receive.last.first.equal?(inner) &&
    replies.receive.then { |seen, back| seen == outline(original) && back.equal?(original) } &&
    Ractor.new(original) { |shared| containers(shared).keys.map(&:object_id) }.value == containers(original).keys.map(&:object_id)
end
p shared: failures

failures = (1..SEEDS).reject do |seed|
  expected, result = Ractor.new(seed) { graph(Random.new(2000 + it), 12, natives: true).then { [outline(it), it] } }.value
  outline(result) == expected
end
p returned: failures

# Moves use trees, since CRuby 4.0 loses objects that a moved graph mentions twice.
def tree(random, depth)
  return ["text #{random.rand(9)}", random.rand(99), :name, 1.5, "frozen".freeze].sample(random:) if depth == 0
  left, right = Array.new(2) { tree(random, random.rand(depth)) }
  [[left, right], { left:, right: }, Pair.new(left, right)].sample(random:)
end

failures = (1..SEEDS).reject do |seed|
  original = tree(Random.new(3000 + seed), 8)
  expected = outline(original)
  left_behind = containers(original).keys
  echo.send(original, move: true)
  replies.receive.first == expected && left_behind.all? { Ractor::MovedObject === it }
end
p moved: failures
echo.send(nil).join
