# Names that compiled code has looked up once must follow every later change.
def often(&)
  results = 700.times.map(&)
  p results.first == results.last ? results.last : [results.first, results.last]
rescue StandardError => e
  p e.class
end

puts "class variables"
class Base; end
class Counter < Base
  @@count = 0
  def bump = @@count += 1
  def count = @@count
  def cache = @@cache ||= :made
end
counter = Counter.new
often { counter.bump }
Counter.class_variable_set(:@@count, :other)
often { counter.count }
Counter.class_variable_set(:@@count, 5)
often { counter.bump }
p Counter.class_variable_get(:@@count)
often { counter.cache }
Counter.freeze
often { counter.bump }

class Overtaken
  @@level = 1
  def self.level = @@level
end
often { Overtaken.level }
module Overtaking
  @@level = 2
end
Overtaken.include(Overtaking)
often { Overtaken.level }

puts "variables of a class"
class Registry
  class << self
    attr_accessor :size
    def grow = @size = (@size || 0) + 1
  end
end
often { Registry.grow }
often { Registry.size += 1 }
Warning[:experimental] = false
often { Registry.grow }
p Ractor.new { Registry.size }.value
often { Registry.grow }
p Ractor.new { Registry.size }.value
Registry.freeze
often { Registry.grow }

puts "const_missing"
class Blank < BasicObject
  def self.const_missing(name) = ::Object.const_get(name)
  def find = Thing
end
Thing = 1
blank = Blank.new
often { blank.find }
Object.send(:remove_const, :Thing)
often { blank.find }
often { Object.const_defined?(:Thing) }
Thing = 2
often { [blank.find, Object.const_defined?(:Thing), Blank.const_defined?(:Thing), Registry.const_defined?("Thing", false)] }
def Blank.const_missing(name) = name
often { blank.find }
Blank.include(Module.new { const_set(:Thing, 3) })
often { blank.find }
often { Object.const_defined?(:thing) }

puts "defined?"
module Layer
  def up = defined?(super)
end
class Probe
  include Layer
  def ask(other) = [defined?(other.open), defined?(other.guarded), defined?(other.secret), defined?(secret), defined?(other.ghost)]
  def global = defined?($later)
  def open = 1
  protected def guarded = 1
  private def secret = 1
end
probe = Probe.new
often { probe.ask(probe) }
often { probe.ask(1) }
often { [probe.up, probe.global] }
often { [probe.respond_to?(:secret, true), probe.respond_to?(:secret, false), probe.respond_to?(:guarded, 1), probe.respond_to?(:ghost, true)] }
class Object
  def up = 1
end
$later = nil
often { [probe.up, probe.global] }
class Probe
  private :open
  def respond_to_missing?(name, _all) = name == :ghost
end
often { probe.ask(probe) }
often { probe.respond_to?(:ghost, true) }

puts "instance variables"
often do
  object = Object.new
  before = object.instance_variable_defined?(:@a)
  [before, object.instance_variable_get(:@a), object.instance_variable_set(:@a, 1.5), object.instance_variable_get(:@a)]
end
often { Object.new.freeze.instance_variable_set(:@a, 1) }
often { 1.instance_variable_get(:@a) }
often { probe.instance_variable_get(:a) }
often { probe.instance_variable_get(:"@") }

puts "names that differ only in the middle"
names = %w[field_a_value field_b_value field_c_value]
names.each { |name| Probe.define_method(name) { name } }
often { names.map { |name| [probe.send(name), name.to_sym, probe.instance_variable_set("@#{name}", name)].uniq(&:to_s).size } }
often { names.map { |name| probe.instance_variable_get("@#{name}") } }

puts "defined? with a scope"
module Outer; end
def inner = defined?(Outer::INNER)
often { inner }
Outer::INNER = 1
often { inner }
Outer.private_constant :INNER
often { inner }

puts "names made from Symbols"
class Model
  attr_accessor :size, :größe

  def copy(name, value)
    send("#{name}=", pause(value))
    [instance_variable_get("@#{name}"), respond_to?("#{name}?"), :"old_#{name}_value", "#{name}!", public_send(:"#{name}")]
  end

  def pause(value) = value.tap { Thread.pass }
end
model = Model.new
often { model.copy(:size, 1) }
often { model.copy(:größe, 2) }
often { model.copy("size", 3) }
often { model.copy(:other, 4) }

class Spy
  def ask(other, name) = other.respond_to?("#{name}=")
  def label(name) = "<#{name}>"
  def respond_to?(name, all = false) = name
end
spy = Spy.new
often { [spy.ask(model, :size), spy.label(:a)] }
often { spy.ask(spy, :size) }
