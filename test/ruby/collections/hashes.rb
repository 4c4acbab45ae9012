def error
  yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

Key = Class.new do
  attr_reader :id
  def initialize(id) = @id = id
  def hash = id % 2
  def eql?(other) = id == other.id
  def inspect = "K#{id}"
end

h = { 1 => :int, 1.0 => :float, "a" => :string, a: :symbol, nil => :nil, 2**70 => :big, [1, ["a"]] => :array, (1..2) => :range }
3.times { h[Key.new(_1)] = _1 }
p h, h.values_at(1, 1.0, "a", :a, nil, 2**70, [1, ["a"]], 1..2, Key.new(2), Key.new(4)), h.keys[2].frozen?
p({ "a b": 1, "+": 2, a?: 3, "a=": 4, "[]": 5 })

window = {}
3000.times do |i|
  window[i * 7919 % 1021] = i
  window.delete(i % 1021) if i % 3 == 0
  window.shift if window.size > 100
end
p window.size, window.first(3), window.sum { |key, value| key * value }

def literal = { x: 1, y: 2 }
changed = literal
copy = changed.dup
changed.delete(:x)
copy[:z] = 3
p changed, copy, literal

h = { a: 1, b: 2, c: 3 }
h.each { |key, value| p [key, value]; h.delete(:b); h[:c] = 30 }
error { h.each { h[:new] = 1 } }
error { h.fetch("a") }
error { h.freeze.clear }
p h.merge({ a: 5 }, { d: 4 }) { |_, old, new| old + new }, h.invert, h.select { |_, value| value > 1 }, h.slice(:c), h.except(:c)
p h.transform_keys({ a: :z }, &:to_s), h.transform_values(&:-@), h.to_h { [_2, _1] }, h.min_by { _2 }, h.map(&->(key, value) { value })
p h == { c: 30, a: 1 }, h.hash == { c: 30, a: 1 }.hash, { a: 1 } < h, %i[a q].map(&h), Hash[[[1, 2]]], h.any? { |_, value| value > 5 }

fib = Hash.new { |known, n| known[n] = n < 2 ? n : known[n - 1] + known[n - 2] }
p fib[90], Hash.new(0).merge(a: 1)[:b]

by_identity = {}.compare_by_identity
2.times { by_identity["a".dup] = _1 }
mutable = [1]
stale = { mutable => 1 }
mutable << 2
p by_identity, stale.rehash[[1, 2]]
stale[:self] = stale
p stale

known = %w[ab abc xbc ybc z].to_h { [_1, _1.size] }
probe = +"ab"
edits = [-> { probe }, -> { probe << "c" }, -> { probe.setbyte(0, 120) }, -> { probe[0] = "y" }, -> { probe.replace("z") }]
p(edits.map { _1.call && known[probe] })

# However a loop is left, the Hash takes new keys again.
def first_even(table) = table.each { |key, value| table.each_value { return key if value.even? } }
table = { 0 => 1, 1 => 2 }
p((2..600).sum { |key| (table[key] = 1) + first_even(table) + table.each_key { break _1 } + table.find { |_, value| value == 2 }[1] })
