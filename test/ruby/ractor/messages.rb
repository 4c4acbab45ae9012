# Messages of unusual size or kind, and what a refused one leaves behind.
Warning[:experimental] = false

def attempt
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

replies = Ractor::Port.new
echo = Ractor.new(replies) { |out| loop { out << Ractor.receive } }
trip = ->(message) { echo << message; replies.receive }

large = ["x" * 3_000_000, (1..200_000).to_a]
p trip.(large) == large
nested = 3000.times.inject([]) { |inner, _| [inner] }
p Enumerator.produce(trip.(nested), &:first).take_while(&:itself).size
p trip.({ move: true }), trip.({})

# More shareable objects than one worker keeps for another.
early = [1, 2].freeze
p trip.(early).equal?(early)
p (1..2500).all? { |n| [n].freeze.then { trip.(it).equal?(it) } }
p trip.(early).equal?(early)

class Key
  attr_reader :name
  def initialize(name) = @name = name
  def hash = [self.class, name].hash
  def eql?(other) = name == other.name
end
p Ractor.new({ Key.new(:a) => 1, [:b, "c"] => 2 }) { [it[Key.new(:a)], it[[:b, "c"]]] }.value

class Counted
  attr_reader :copies
  def initialize_copy(other) = @copies = other.copies.to_i + 1
end
p trip.([Counted.new]).first.copies

module Loud
  def shout = "#{name}!"
end
special = Key.new("key").extend(Loud)
def special.name = super.upcase
p trip.(special).shout

p trip.("ab".match(/(?<x>a)(c)?/)).then { [it[:x], it.post_match] }
p trip.(Random.new(7).tap(&:rand)).rand(1000)
p trip.((raise KeyError.new("gone", key: :k) rescue $!)).then { [it.message, it.key, it.backtrace.class] }

kept = [+"text", proc {}]
attempt { echo << kept }
attempt { echo << Thread.current }
attempt { echo << [1].each }
attempt { echo.send(Thread.current, move: true) }
p kept.first

increment, read = Ractor.new { count = 0; [-> { count += 1 }, -> { count }] }.value
2.times { increment.() }
p read.()

require "ostruct"
settings = OpenStruct.new(name: +"first", size: 1)
options = { size: 1 }
options.singleton_class.define_method(:double, Ractor.shareable_lambda { self[:size] * 2 })
options.singleton_class.send(:private, :double)
p Ractor.new(settings, [options] * 2) { |copy, (hash)| copy.size += 1; [copy.name, copy.size, hash.send(:double), hash.respond_to?(:double)] }.value
p Ractor.new { OpenStruct.new(made: :inside) }.value.made, settings.size
