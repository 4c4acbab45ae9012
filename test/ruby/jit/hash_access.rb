# Each case runs often enough to be compiled, and then meets the edges of its inline code.
def warm = (600.times { yield }; yield)

def attempt
  yield
rescue => error
  "#{error.class}: #{error.message}"
end

Point = Struct.new(:x, :y)

class Named
  attr_reader :name

  def initialize(name) = @name = name
  def hash = name.hash
  def eql?(other) = other.is_a?(Named) && name == other.name
  def inspect = "<#{name}>"
end

def read(table, key) = table[key]
def write(table, key, value) = table[key] = value

keys = [1, 2**40, 2**70, 1.0, :one, "one", "é", "é".b, nil, true, [1, 2], [1.0, 2], Point.new(1, 2), Named.new("a")]
table = {}
warm { keys.each_with_index { |key, index| write(table, key, index) } }
p table.size, warm { keys.map { |key| read(table, key.dup) } }

puts "defaults"
p warm { read({}, :absent) }, read(Hash.new(7), "absent"), read(Hash.new { |_, key| [key] }, 3)
p read(Class.new(Hash) { def default(key) = "no #{key}" }.new, :absent)
def literal_miss = { a: 1 }[:b]
p warm { literal_miss }

puts "refusals"
p attempt { write({ a: 1 }.freeze, :a, 2) }
p attempt { table = { a: 1 }; table.each { write(table, :a, 2) } }
p attempt { table = { a: 1 }; table.each { write(table, :b, 2) } }
p attempt { write(table, :c, 3) && table }

puts "String keys"
name = +"key"
write(table = {}, name, 1)
name << "s"
p table, table.keys[0].frozen?, read(table, name)
write(table = {}.compare_by_identity, name, 1)
p read(table, name), read(table, name.dup), table.keys[0].equal?(name)

puts "Sets"
def add(set, item) = set.add?(item)
def has?(set, item) = set.include?(item)
p warm { set = Set.new; (keys + keys).count { |key| add(set, key) } }
p warm { set = keys.to_set; keys.all? { |key| has?(set, key.dup) } }, has?(Set[1], 1.0)
p attempt { add(Set[1].freeze, 1) }, attempt { set = Set[1]; set.each { add(set, 1) } }
p attempt { set = Set[1]; set.each { add(set, 2) } }

puts "copies that share keys"
[3, 16, 17, 40, 300].each do |size|
  whole = (0...size).to_h { |index| ["k#{index}", index] }
  odd = whole.select { |_, value| value.odd? }
  all = whole.select { true }
  fewer = whole.except("k0", "k2")
  fewest = fewer.except("k1")
  [odd, all, fewer].each_with_index { |copy, index| 40.times { |added| copy["#{index} #{added}"] = added } }
  whole.delete("k1")
  p [whole, odd, all, fewer, fewest].map { |copy| [copy.size, copy.keys.first(2), copy.values.sum, copy.all? { |k, v| copy[k] == v }] }
  p whole.reject { true }.merge!(a: 1), [fewer["k0"], fewer["k1"], fewest["k1"], odd["k0"], all["k1"]]
end

puts "a Hash as a block"
p warm { %i[a b].map(&{ a: 1 }) }, [1, 2].map(&Hash.new { |_, key| key * 2 }), [Named.new("a")].map(&{ Named.new("a") => 1 })

class Hash
  def default(key = nil) = :redefined
end
p read({}, :absent), literal_miss
