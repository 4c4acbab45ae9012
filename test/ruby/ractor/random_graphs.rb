# Seeded random graphs, with cycles, aliases and frozen parts, keep their contents, structure and isolation on a round trip.
Warning[:experimental] = false

Pair = Struct.new(:left, :right)
Box = Data.define(:item)
class Node
  attr_accessor :first, :second
end
class Path < Array; end

def leaf(random)
  case random.rand(14)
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
  else [Node, Comparable, Encoding::UTF_16LE, Time.at(random.rand(10**9), in: "+02:00")].sample(random:)
  end
end

def graph(random, size)
  nodes = Array.new(size) { [[], {}, Node.new, Pair.new, Path.new, {}.compare_by_identity].sample(random:) }
  pick = -> { random.rand(3) == 0 ? leaf(random) : nodes.sample(random:) }
  nodes.each do |node|
    case node
    when Array then random.rand(5).times { node << (random.rand(6) == 0 ? Box.new(pick.()) : pick.()) }
    when Hash then random.rand(12).times { node[node.compare_by_identity? ? pick.() : leaf(random)] = pick.() }
    when Pair then node.left, node.right = pick.(), pick.()
    else node.first, node.second = pick.(), Set[random.rand(9), :member].freeze
    end
  end
  nodes.each { it.freeze if random.rand(3) == 0 }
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

def outline(root)
  numbers = containers(root)
  numbers.keys.map { |object| [object.class, object.frozen?, parts(object).map { numbers[it] || it.inspect }] }
end

replies = Ractor::Port.new
echo = Ractor.new(replies) do |out|
  while (message = Ractor.receive)
    out << [outline(message), message]
  end
end

failures = (1..40).reject do |seed|
  random = Random.new(seed)
  original = graph(random, 1 + random.rand(25))
  expected = outline(original)
  echo << original
  seen, back = replies.receive
  pairs = containers(original).keys.zip(containers(back).keys)
  seen == expected && outline(back) == expected && outline(original) == expected &&
    pairs.all? { |mine, theirs| mine.frozen? || !mine.equal?(theirs) }
end
p copied: failures

failures = (41..60).reject do |seed|
  original = Ractor.make_shareable(graph(Random.new(seed), 20))
  inner = containers(original).keys.last
  echo << [inner] << original
  replies.receive.last.first.equal?(inner) && replies.receive.then { |seen, back| seen == outline(original) && back.equal?(original) }
end
p shared: failures
echo.send(nil).join
