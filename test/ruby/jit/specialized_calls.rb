# Each method runs often enough to be compiled, and then meets something that its code did not expect.
def often(count = 1500) = Array.new(count) { |i| yield i }.uniq

# Shapes that compiled code has relied on across a call
class Cell
  attr_reader :value
  def initialize = @value = 0
  def bump(action) = (@value += 1; action.call(self); @value += 1; label)
  def label = :plain
end
actions = [:freeze.to_proc, ->(cell) { def cell.label = :own }, ->(cell) { cell.remove_instance_variable(:@value) }]
actions.each do |action|
  cell = Class.new(Cell).new
  idle = ->(_) {}
  often { cell.bump(idle) }
  p((cell.bump(action) rescue $!.class))
end

# A loop that outgrows 32 bits now and then
def steps(n)
  count = 0
  until n == 1
    n = n.even? ? n >> 1 : n * 3 + 1
    count += 1
  end
  count
end
p (1..3000).sum { |i| steps(i) + steps(i % 7 == 0 ? 2**31 - i : i + 159_000) }

def shuffle(n) = (40.times { n ^= (n << 13) & 0xffff_ffff; n ^= n >> 17; n ^= (n << 5) & 0xffff_ffff }; n)
p (1..1500).inject { |state, i| shuffle(state ^ i) }
p often { |i| [-i % 8, (i - 2**40) % 2**32, (i * 2**50 * 77 - 5) % 2**64, i.divmod(7), (-i).divmod(7), i[3], (-i)[40], ~i] }.last
p often { [2**10, 2**-1, 7 / -2, 1 << 70, 2**64 - 1, (1 / 0 rescue :none)] }

# Many classes at one site
base = Class.new { attr_reader :x; def twice = @x * 2; def set(x) = @x = x }
crowd = Array.new(30) { |i| Class.new(base).new.tap { |o| (i % 4).times { o.instance_variable_set("@pad#{it}", 0) }; o.set(i) } }
visit = -> { often { |i| o = crowd[i % 30]; o.set(o.x); o.twice }.sum }
p visit.call
crowd[7].class.define_method(:twice) { 1000 }
p visit.call
p often { |i| (crowd + [1, "a", nil])[i % 33].respond_to?(:twice) }
crowd[3].freeze
p((visit.call rescue $!.class))

# send, splats and keywords
def one(a = 0) = a + 1
def two(a = 0) = a + 2
def keys(*rest, a: 0, b: 0, **others) = [rest, a, b, others]
names = %i[one two]
relay = ->(i) { send(names[i % names.size], 5) }
p often(&relay)
def two(a) = -a
names.push(:Integer, :Float, :Array, :String, "one")
p often(&relay)
p((names.replace([:absent]); relay[0] rescue $!.class))
lists = [[], [1], [1, 2], [1, 2, 3, 4, 5, 6]]
options = { a: 1, b: 2 }
spread = ->(i) { keys(*lists[i % lists.size], **options) }
p often(&spread)
options.delete(:a)
options[:c] = 3
p often(&spread)

# Literals, constants and comparisons
p often { |i| { "a" => i & 1, 2 => 3, nil => 4 }.tap { it["b"] = it.delete("a") } }
class Base; LIMIT = 1; def limit = [self.class::LIMIT, defined?(LATE), __method__]; end
class Derived < Base; end
limits = -> { often { Derived.new.limit } }
p limits.call
Derived::LIMIT = 2
LATE = 1
p limits.call
p often { |i| ["a" != %w[a b][i & 1], 1.0 != [1, 2.0, Float::NAN, "x"][i & 3], (i & 1) * 1.0 <=> [1.0, Float::NAN][i % 3 & 1]] }
