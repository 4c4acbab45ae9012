# A scheduler gets a turn during work that does not wait.
require "zlib"

class Recorder
  attr_reader :calls

  def initialize = @calls = []
  def block(*) = raise("unexpected")
  def unblock(*) = nil
  def io_wait(_io, events, _timeout) = events
  def fiber_interrupt(*) = nil
  def kernel_sleep(*) = @calls << :kernel_sleep
  def fiber(&) = Fiber.new(&).tap(&:resume)
end

class Offloading < Recorder
  def yield = @calls << :yield

  def blocking_operation_wait(work)
    @calls << :blocking_operation_wait
    Fiber.blocking { Thread.new { work.call }.join }
  end
end

def report(label)
  Fiber.schedule do
    Fiber.scheduler.calls.clear
    value = begin
      yield
    rescue SystemCallError => error
      error.class
    end
    p [label, value, Fiber.scheduler.calls.uniq]
  end
end

[Recorder, Offloading].each do |kind|
  Thread.new do
    reader, writer = IO.pipe
    Fiber.set_scheduler(kind.new)
    report(:open) { File.open(__FILE__) { it.read(3) } }
    report(:missing) { File.open("absent") }
    report(:glob) { Dir["working_hooks.r*"] }
    report(:zlib) { Zlib.inflate(Zlib.deflate("a" * 1000)).size }
    report(:pipe) { writer.write("a") && reader.read(1) }
    Thread.handle_interrupt(RuntimeError => :never) do
      Thread.current.raise("later")
      report(:interrupted) { writer.write("a") && reader.read(1) }
    end
  rescue RuntimeError => error
    puts error.message
  end.join
end
