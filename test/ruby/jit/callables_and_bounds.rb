def often(&)
  p 700.times.map(&).uniq
rescue StandardError => e
  p [e.class, e.message]
end

puts "Comparable#=="
class Level
  include Comparable
  attr_reader :value

  def initialize(value) = @value = value
  def <=>(other) = other.is_a?(Level) ? value <=> other.value : other
end
class Fallback
  include Comparable
  def <=>(other) = super
end
class Failing
  include Comparable
  def <=>(other) = (@calls = @calls.to_i + 1).odd? ? raise("no order") : 0
end
one = Level.new(1)
often { [one == Level.new(1), one == Level.new(2), one == nil, one == 0.0, one == 2**70, one != Level.new(1)] }
often { Fallback.new == Fallback.new }
failing = Failing.new
often { failing == 1 rescue $!.backtrace_locations.first(2).map(&:label) }
class Pausing
  include Comparable
  def <=>(other) = Fiber.yield
end
pausing = Pausing.new
fibers = Array.new(2) { Fiber.new { pausing == 1 } }
p fibers.map(&:resume), fibers.map { it.resume(0) }

puts "ranges"
VALUES = [0, 1, 5, 6, 0.5, 5.0, 5.5, Float::NAN, 2**70, nil, "a", 3r].freeze
def marks(&) = VALUES.map(&).map { it ? "x" : "." }.join
HALF = (0.5..5.0)
often { marks { |value| (1..5).cover?(value) } }
often { marks { |value| (1...5).include?(value) } }
often { marks { |value| (5..) === value } }
often { marks { |value| (...5) === value } }
often { marks { |value| HALF.cover?(value) } }
ranges = [1..5, 1...5, 1.., ..5.0, 0.5...5, nil..nil]
often { ranges.map { |range| marks { |value| range === value } } }
often { |n| (n..n + 1).cover?(n + 0.5) && !(n...n + 1).cover?(n + 1) }
levels = Level.new(1)...Level.new(3)
often { [0, 1, 2, 3].map { levels.cover?(Level.new(it)) } << levels.cover?(nil) }
often { ["a", "k", "z", "A", "kk", "", :k].map { ("a"..."z").include?(it) } }

puts "blocks made of other things"
def apply(callable) = [1, 2].map(&callable)
def double(number) = number * 2
def pair(first, second = 0) = [first, second]
converter = Class.new { def to_proc = proc { -it } }.new
[:succ, method(:double), method(:pair), { 1 => :one }, converter, 1].each { |callable| often { apply(callable) } }

puts "composition and currying"
increment = ->(number) { number + 1 }
often { (increment >> method(:double) >> :to_s.to_proc).call(1) }
often { (increment << method(:double)).call(1) }
p Array.new(3000, increment).inject(:>>).call(0), Array.new(3000, increment).inject(:<<).call(0)
pause = ->(number) { Fiber.yield(number) }
fiber = Fiber.new { (increment >> pause >> increment >> pause).call(1) }
p [fiber.resume, fiber.resume(10), fiber.resume(20)]
p catch(:out) { (proc { throw :out, it } >> increment).call(7) }
partial = ->(a, b, c) { [a, b, c] }.curry[1]
often { [partial[2][3], partial[4, 5], partial[6][key: 7]] }

puts "copies"
class Point
  attr_accessor :x

  def initialize = @x = 1
end
frozen = Point.new.freeze
often { [frozen.dup.tap { it.x += 1 }.x, frozen.dup.frozen?, frozen.clone.frozen?, [1].freeze.clone.frozen?, { a: 1 }.clone] }
class Point
  def initialize_clone(_other, freeze: nil) = @x = :cloned
end
often { frozen.clone.x }

puts "super that ends in method_missing"
class Ghost
  def method_missing(name, *args) = name == :known ? [name, args] : super
end
class Haunted < Ghost
  def known(value) = super
  def unknown = super
end
haunted = Haunted.new
often { haunted.known(1) }
often { haunted.unknown rescue $!.message }
class Ghost
  def known(value) = value
end
often { haunted.known(1) }

puts "value objects"
class Frozen
  def initialize(value)
    @value = Integer(value)
    freeze
  end

  def change = @value = 0
end
often { [Frozen.new(1).frozen?, Frozen.new("2").instance_of?(Frozen), Frozen.new(2.5).instance_of?(Object), 1.frozen?] }
often do
  list = same = [1]
  same << 2
  list.freeze
  [list.frozen?, (same << 3 rescue $!.class), (Frozen.new(1).change rescue $!.class)]
end
often { [Array(nil), Array([1]), Array(1..2), String("a"), String(1), Float(1), Float(1.5), :a.to_sym] }
often { |n| [n.hash == [n].first.send(:hash), { n => 1 }.key?(n), :a.hash == "a".to_sym.hash] }

puts "lists of patterns"
EVERYTHING = Module.new { def self.===(_other) = true }
def attempt(errors)
  yield
rescue *errors => e
  e.message
end
often { [attempt([KeyError, TypeError]) { Integer(nil) }, attempt([KeyError, EVERYTHING]) { Float(nil) }] }
often { attempt([KeyError]) { Float(nil) } }
often { attempt([KeyError, 1]) { Float(nil) } }
often { [1, :a, "a"].map { case it when *[String, Numeric] then 1 when *[Array, :a] then 2 end } }
