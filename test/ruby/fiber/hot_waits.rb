# Queues, sleep, Monitor and locals behave the same once their calls have been compiled.
require "monitor"
Warning[:experimental] = false
HOT = 1500

class Rota
  attr_reader :calls
  attr_accessor :failure

  def initialize
    @ready = []
    @calls = Hash.new(0)
  end

  def fiber(&) = Fiber.new(&).tap(&:resume)
  def io_wait(*) = raise(NotImplementedError)
  def fiber_interrupt(fiber, error) = fiber.raise(error)

  def block(_blocker, _timeout)
    @calls[:block] += 1
    Fiber.yield
  end

  def unblock(_blocker, fiber)
    @calls[:unblock] += 1
    @ready << fiber
    raise @failure.tap { @failure = nil } if @failure
  end

  def kernel_sleep(*given)
    @calls[given] += 1
    @ready << Fiber.current
    Fiber.yield
  end

  def run
    while (fiber = @ready.shift)
      fiber.resume if fiber.alive?
    end
  end
  alias close run
end

def labels(locations) = locations.map(&:label).first(4)
def take(queue) = queue.pop
def give(queue, item) = queue << item
def doze(seconds) = sleep(seconds)

Thread.new do
  Fiber.set_scheduler(rota = Rota.new)
  plain, sized = Queue.new, SizedQueue.new(1)
  total = 0
  consumer = Fiber.schedule do
    loop { take(plain).then { total += it } }
  rescue IOError => error
    p labels(error.backtrace_locations)
  end
  producer = Fiber.schedule { 1.step { give(sized, it) } }
  Fiber.schedule do
    HOT.times do
      give(plain, take(sized))
      doze(1).then { total += it }
    end
  end
  rota.run
  p total, rota.calls, plain.num_waiting, sized.num_waiting
  p labels(consumer.backtrace_locations), labels(producer.backtrace_locations)

  consumer.resume
  p plain.num_waiting
  rota.failure = ArgumentError
  begin
    give(plain, 1)
  rescue ArgumentError => error
    p error.backtrace_locations.map(&:label).first(3)
  end
  rota.run
  consumer.raise(IOError)
  producer.kill
  p plain.num_waiting, sized.num_waiting, plain.size

  sleeper = Fiber.schedule { doze(2) }
  p labels(sleeper.backtrace_locations)
  Fiber.schedule { p take(plain) }
  Fiber.schedule do
    give(sized, 0)
  rescue ClosedQueueError => error
    p error
  end
  [plain, sized].each(&:close)
end.join

# The same code with no scheduler blocks the thread.
queue = Queue.new
thread = Thread.new { [take(queue), doze(0)] }
Thread.pass until thread.stop?
p thread.backtrace_locations.map(&:label).first(2)
give(queue, :item)
p thread.value

def guarded(monitor) = monitor.synchronize { monitor.synchronize { yield } }
monitor = Monitor.new
count = 0
Array.new(3) { Thread.new { HOT.times { |n| guarded(monitor) { count = count.tap { Thread.pass if n % 50 == 0 } + 1 } } } }.each(&:join)
p count, guarded(monitor) { caller_locations(1).map(&:label).first(4) }
p guarded(monitor) { break monitor.mon_owned? }, monitor.mon_locked?
p((guarded(monitor) { monitor.exit } rescue $!), (monitor.synchronize rescue $!.class), monitor.mon_locked?)

def note(thread, value) = thread.thread_variable_set(:second, thread[:second] = value)
names = %i[first second third]
names.each { thread.thread_variable_set(it, 1) }
HOT.times { note(thread, it.odd? ? it : nil) }
p thread.thread_variables, thread[:second]
many = Array.new(20) { :"key#{it}" }
many.each_with_index { |key, index| thread.thread_variable_set(key, Fiber[key] = index) }
note(thread, Fiber[:key3] = nil)
p thread.thread_variables.size, thread.thread_variable_get(:first), many.sum { Fiber[it] || 100 }, thread.key?(:second)
p((note(thread.freeze, 1) rescue $!.class))

def turn(fiber, value) = fiber.resume(value)
echo = Fiber.new do |value|
  loop do
    value = Fiber.yield(value)
    raise "asked" if value == :raise
    value = caller_locations(0).map(&:label).first(2) if value == :where
  rescue RuntimeError => error
    value = error.message
  end
end
p HOT.times.sum { turn(echo, it) }, turn(echo, :raise), turn(echo, :where), echo.raise("sent"), echo.resume, echo.resume(1, 2)
p labels(echo.backtrace_locations), echo.kill.alive?, (turn(echo, 1) rescue $!.class)
