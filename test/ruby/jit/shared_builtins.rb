# Builtins that several classes share, and that compiled code specializes for each.
def hot(count = 1500) = Array.new(count) { |index| yield index }.tally.each { p it }

Point = Data.define(:x, :y)
Named = Data.define(:name)
Pair = Struct.new(:left, :right)
Blank = Struct.new(nil)
Tagged = Class.new(Pair) { def initialize(*) = (@tag = 1; super) }

puts "-- patterns"
def match(value)
  case value
  in Point[0, y] then [:axis, y]
  in Point[x:, y: 2] then [:high, x]
  in [left, Integer => right] then [:pair, left, right]
  in { name: String } then :named
  in { left:, missing: } then :never
  in [] then :empty
  in 0 then :zero
  else :other
  end
end
values = [Point[0, 1], Point[1, 2], Point[1, :a], Named["a"], Pair[1, 2], Pair[1].freeze, Blank.new, Tagged.new(3, 4), 0, :a]
hot { match(values[it % values.size]) }
hot { values[it % 2 * 4].then { |value| [value.deconstruct_keys(%i[x x]), value.deconstruct_keys(%i[right left]), value.deconstruct << 1] } }
class Point
  def deconstruct = [0, 9]
  def ==(other) = other == 0 ? "yes" : super
end
hot { match(values[it % 3]) }
hot { 0 == values[it % 5] }

puts "-- new"
class Plain
  def initialize(size = 1) = @size = size
  def to_s = "#{self.class} #{@size}"
end
Doubled = Class.new(Plain) { def initialize(size) = super(size * 2) }
Strict = Class.new(Plain) { def initialize = super }
kinds = [Plain, Doubled, Class.new(Plain).set_temporary_name("heir"), Strict, Pair]
hot { (kinds[it % 5].new(3).to_s rescue $!.message) }

puts "-- is_a?"
late = Class.allocate
objects = [Plain.new, Doubled.new(1), Plain.new.tap(&:singleton_class), 1, nil, BasicObject.new, Plain]
hot { |index| [Plain, Doubled, Object, BasicObject, Module, late].map { it === objects[index % 7] } }
hot { [Plain === objects[it % 7], Doubled === objects[it % 7], Object === objects[it % 7]] }

puts "-- send"
class Target
  def one(first, second = 0) = first + second
  def keyed(first, by: 1) = first * by
  private def hidden(*) = :hidden
end
calls = [[:one, 1], [:one, 1, 2], [:keyed, 4], [:hidden], [:absent, 1], [:one]]
target = Target.new
hot { calls[it % 6].then { |name, *args| (target.public_send(name, *args) rescue $!.class) } }
hot { (target.send(*calls[it % 6]) rescue $!.class) }
hot { |index| (target.send(%i[keyed one hidden][index % 3], 2, by: 5) rescue $!.class) }
hot { |index| (target.public_send(:keyed, 2, **(index.even? ? { by: 3 } : { other: 1 })) rescue $!.message) }

puts "-- &:name"
def apply(value) = yield(value)
hot { apply(3, &(it < 1200 ? :succ : it.even? ? :pred : proc { -_1 })) }
long = Array.new(5000) { [it % 7, -it] }
p long.min_by(&:first), long.min_by(&:last), long.min_by { it.sum }, long.sum(&:size)

puts "-- blocks in deep recursion"
def leaves(tree) = tree.is_a?(Array) ? tree.map { |branch| leaves(branch) }.sum { |count| count } : 1
tree = 7.times.reduce(1) { |below, _| [below, [below]] }
hot(30) { leaves(tree) }

puts "-- one iterator's loop under several builtins and blocks"
steps = [proc { it % 5 }, :abs.to_proc, ->(n) { n % 3 }, proc { |n, _| -n }, 2.method(:*).to_proc]
numbers = Array.new(3000) { it - 1500 }
2.times { steps.each { |step| p [numbers.group_by(&step).size, numbers.each.sum(&step), numbers.each_entry.max_by(&step)] } }

puts "-- divisibility"
def divides(number, divisor) = (rest = number % divisor; number += 1; [rest == 0, rest.zero?, rest != 0, rest.clamp(-1, 1)])
[[12, 0], [-35, 0], [2**31, -3], [2**53 - 1, 0], [2**53 - 2, 2**52 - 40], [30, -45]].each do |number, offset|
  hot { divides(number, it % 40 + 1 + offset) rescue $!.class }
end
