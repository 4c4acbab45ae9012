# Each case runs often enough to be compiled, and then meets the edges of its inline code.
def warm = (600.times { yield }; yield)

def attempt
  yield
rescue => error
  "#{error.class}: #{error.message}"
end

puts "literals"
def sign(order) = %i[same more less][order]
def vowel?(item) = %i[a e].include?(item)
def small?(item) = [1, 2].include?(item)
def larger(one, other) = [one, other].max
p warm { [-4, -1, 0, 2, 3].map { sign(it) } }
p warm { [:a, :b, "a", nil, 1.5].map { vowel?(it) } }
p warm { [1, 3].map { small?(it) } }, [2.0, 2r, "1", nil].map { small?(it) }
p warm { larger(1.5, 2.5) }, larger(0.0, -0.0), larger(-0.0, 0.0), larger(1, 0.5), larger(0.5, 1)

puts "Data"
Pair = Data.define(:left, :right)
Checked = Data.define(:amount) { def initialize(amount:) = super(amount: Integer(amount)) }
def by_position(klass, *values) = klass.new(*values)
def by_name(left, right) = Pair.new(right:, left:)
def moved(pair) = pair.with(right: 0.5)
p warm { Pair.new(1, 2.5) }, warm { by_name(1, [2]) }, warm { moved(by_name(1, 2)) }, by_name(1, 2).frozen?
p warm { attempt { Pair.new(1) } }, warm { attempt { Pair.new(left: 1) } }, warm { attempt { by_name(1, 2).with(up: 1) } }
p warm { by_position(Checked, "12") }, { by_name(1, 2) => :found }[Pair.new(1, 2)], moved(Class.new(Pair).new(1, 2)).to_h
class Pair
  def initialize(left:, right:) = super(left: -left, right:)
end
p by_name(1, 2), moved(Pair.new(1, 2))

puts "enumerators"
p warm { [5.times, 2.upto(4), 4.downto(5), [1, 2, 3].each_slice(2), [1, 2, 3].each_cons(2), [1].each_with_object(0)].map(&:size) }
p warm { [1, 2, 3].each_cons(2) }, warm { (1..4).each_cons(2).map { |a, b| a * b } }
p warm { [[nil, false, 1].each_cons(2).to_a, (1..4).each_cons(3).to_a, [1].each_cons(1).to_a, [1].each_cons(2).to_a] }
p warm { (1..5).each_cons(3).map { |window| window.shift + window.pop } }

puts "zip, product, flatten and tally"
p warm { rows = []; [1, 2].zip([3]) { |row| rows << row } || rows }, [1, 2].zip([3], [4, 5]), [1].zip, [1, 2].zip(3..)
p [1, 2].product([]), [].product([1]), [1, 2].product([3, 4])
deep = 12.times.inject([0]) { |inner, level| [level, inner] }
p deep.flatten, deep.flatten(9), [[1, [2]], 3].flatten(1), [[1]].flatten(0)
p [1, [Struct.new(:to_ary).new([2, [3]])]].flatten, attempt { [1].tap { it << it }.flatten }
p ["a", "a", 1, 1.0, [1], [1]].tally, [1, 1].tap { |list| def list.each = yield(:own) }.tally, [1].tally({ 1 => 2 })
p %w[abc abd ab b abcd].sort, [nil, 1, nil, 2].compact
random = Random.new(1)
p [1, 2, 3].sample(5, random:), (1..30).to_a.sample(10, random:), (1..30).to_a.sample(12, random:), [1, 2, 3, 4].shuffle(random:)

puts "choices"
p warm { [1, 2, 3].combination(2).map { |a, b| a * b } }, [[], [1]].map { it.combination(2).to_a }
%i[combination permutation repeated_combination repeated_permutation].each do |name|
  p (-1..4).map { |count| choices = [1, 2, 3].send(name, count); [choices.size, choices.to_a.last, choices.count] }
end
list = [1, 2, 3]
p list.combination(2).map { list.clear; it }, [1, 2].permutation, [1, 2].permutation(nil).to_a, attempt { [1].combination("2") }

puts "sums"
def total(list, start) = list.sum(start) { it }
p warm { total([0.1] * 10, 0) }, total([1, 0.1, 2, 0.2], 0), total([0.5, 1r, 0.25], 0), total([0.5, Float::INFINITY, 1.0], 0.0)
p total([[1], [2]], []), %w[a b].sum(""), attempt { total([0.5, nil], 0) }, [].sum(nil)

puts "set operations"
p [1, :a, 1, 2] - [1.0, :a], [1, :a, 1, 2] & [:a, 1, 2.0], [1, :a] | [:a, 2, 2], [1, 1.0, :a, "a", 1].uniq, [2**40, 2**40].uniq
p Set[1, "a", [2]] & Set[[2], "a"], Set[1, "a", [2]] - Set["a"], Set[1].freeze | Set[2, 1], (Set[1].freeze - Set[]).frozen?
p (Set[1].compare_by_identity | Set[2]).compare_by_identity?, (Class.new(Set)[1] - Set[2]).instance_of?(Set)
p Set.new(1..40).then { |all| (all - Set.new(1..20)).add(1).sum + all.size }
p ["b\xff".b, "b".b, "\x80".b, "abcdef".b, "abcde".b, "abcdd".b, "".b].sort, %w[abc abd ab].minmax

puts "extremes"
p [3, 9, 1, 9, 4].then { [it.max(2), it.min(3), it.max(5), it.max(6), it.minmax] }, [3, 9.5, 1].max(2), [3, 9.5, 1].minmax
p [0.0, -0.0].minmax, [-0.0, 0.0].minmax, [1.5, -2.5, 3].minmax, ["b", "a".b, "c".freeze].minmax, attempt { ["a", 1].max }

puts "Random"
def draws(random, bound) = [random.rand(bound), random.rand(-3..3), random.rand(5...6), random.rand(1..2**40), random.rand]
random = Random.new(7)
p warm { draws(random, 10) }, draws(random, 1), draws(random, 2**35), draws(random, 1.5), attempt { draws(random, 0) }
p warm { attempt { random.rand(1...1) } }, random.rand(100)
