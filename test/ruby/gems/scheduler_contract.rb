# What async's scheduler counts on.
class Recorder
  def block(*) = nil
  def unblock(*) = nil
  def fiber_interrupt(*) = nil
  def kernel_sleep(duration = nil) = p([:kernel_sleep, duration])
  def io_wait(_io, events, timeout) = p([:io_wait, events, timeout]) && events
  def close = p([:close, $!])
end

thread = Thread.new do
  Thread.current.report_on_exception = false
  Fiber.set_scheduler(Recorder.new)
  Fiber.new do
    Enumerator.new { |yielder| sleep 100; yielder << 1 }.next
    reader, _writer = IO.pipe
    reader.timeout = 5
    reader.wait_readable
    reader.wait_readable(2)
  end.resume
  raise "unhandled"
end
begin
  thread.join
rescue => error
  p error
end
