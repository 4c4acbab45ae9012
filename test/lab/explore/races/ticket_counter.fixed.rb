# Two clerks number tickets from a shared counter.
class Counter
  attr_accessor :value

  def initialize = @value = 0
  def successor(number) = number + 1
end

counter = Counter.new
lock = Mutex.new
clerks = Array.new(2) { Thread.new { 3.times { lock.synchronize { counter.value = counter.successor(counter.value) } } } }
clerks.each(&:join)
raise "issued #{counter.value} tickets" unless counter.value == 6
