# Changes to classes that are made before, during and after other Ractors' work.
Warning[:experimental] = false

class Array
  alias plain_minmax minmax
  def minmax(*) = [:wrapped, plain_minmax(*)]
end

module Doubling
  refine(Integer) { def double = self * 2 }
end
using Doubling

class Gauge
  class << self
    attr_accessor :level
  end
  def value = 1
end

p Ractor.new { [[2, 1].minmax, 21.double] }.value

started = Ractor::Port.new
watcher = Ractor.new(started) do |started|
  gauge = Gauge.new
  started << true
  nil while gauge.value == 1
  gauge.value
end
started.receive
Gauge.class_eval { def value = 2 }
p watcher.value

# A variable that changes more often than is worth logging.
reader = Ractor.new(started) { |out| out << Gauge.level while Ractor.receive }
p (1..1200).all? { |level| Gauge.level = level; reader << true; started.receive == level }
reader.send(nil).join

makers = Array.new(4) { |id| Ractor.new(id) { |id| 20.times { Gauge.const_set("C#{id}_#{it}", it) } } }
makers.each(&:join)
p Gauge.constants.size

Gauge.freeze
p Ractor.new { Gauge.const_set(:LATE, 1) rescue $!.class }.value
