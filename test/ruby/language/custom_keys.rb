# Keys whose `hash` and `eql?` collide, stop, raise or change the table.
class Key
  attr_reader :name

  def initialize(name, code, &on_call)
    @name, @code, @on_call = name, code, on_call
  end

  def hash
    @on_call&.call(:hash)
    @code
  end

  def eql?(other)
    @on_call&.call(:eql?)
    name == other.name && :yes
  end
end

[7, 2**70, 1.5].each do |code|
  table = {}
  %i[a b c b].each_with_index { |name, index| table[Key.new(name, code)] = index }
  p table.values, %i[a b c d].map { [table[Key.new(it, code)], table.key?(Key.new(it, code))] }
end

table = { Key.new(:a, 1) => :first }
9.times { table[it] = it }
pausing = Key.new(:a, 1) { Fiber.yield(it) }
fiber = Fiber.new { [table[pausing], table[pausing] = :second, table.key?(pausing)] }
p Array.new(7) { fiber.resume }, table.size

%i[hash eql?].each do |step|
  table[Key.new(:a, 1) { raise "in #{it}" if it == step }]
rescue RuntimeError => e
  p e.message, e.backtrace_locations[1].label
end
p((table[Key.new(:a, "text")] rescue $!.class))

table.each_key.first(1).each do
  table.each { table[Key.new(:new, 5) { Thread.pass }] = 1 }
rescue RuntimeError => e
  p e.message
end

class Pausing
  def <=>(other) = other.is_a?(Pausing) ? 0 : Fiber.yield(other)
end
fiber = Fiber.new { (Pausing.new..).cover?(1) }
p fiber.resume, fiber.resume(-0.5)
