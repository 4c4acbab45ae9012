# `io_close` gets a number, and answers whether it has closed it.
class Closer
  attr_accessor :closes
  attr_reader :seen

  def initialize = @seen = []
  def fiber(&) = Fiber.new(&).tap(&:resume)
  %i[block unblock io_wait kernel_sleep fiber_interrupt].each { |hook| define_method(hook) { |*| raise "unexpected #{hook}" } }

  def io_close(number)
    @seen << number
    Fiber.blocking { IO.for_fd(number).close } if closes
    closes
  end
end

Fiber.set_scheduler(hooks = Closer.new)
[false, true].each do |closes|
  reader, writer = IO.pipe
  number = writer.fileno
  hooks.closes = closes
  Fiber.schedule { writer.close }
  p hooks.seen.pop == number, writer.closed?, reader.read
  reader.close
end
p hooks.seen
