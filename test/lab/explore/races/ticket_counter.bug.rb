# Two clerks number tickets from a shared counter.
# Bug: the read and the write are separate calls, so an increment can be lost.
class Counter
  attr_accessor :value

  def initialize = @value = 0
  def successor(number) = number + 1
end

counter = Counter.new
clerks = Array.new(2) { Thread.new { 3.times { counter.value = counter.successor(counter.value) } } }
clerks.each(&:join)
raise "issued #{counter.value} tickets" unless counter.value == 6
