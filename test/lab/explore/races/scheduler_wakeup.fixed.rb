# A hand-written fiber scheduler is woken by another thread.
class Loop
  def initialize
    @ready = []
    @waiting = 0
    @lock = Mutex.new
    @woken = ConditionVariable.new
  end

  def fiber(&) = Fiber.new(&).tap(&:resume)
  def kernel_sleep(*) = raise(NotImplementedError)
  def io_wait(*) = raise(NotImplementedError)
  def fiber_interrupt(*) = raise(NotImplementedError)

  def block(_blocker, _timeout)
    @waiting += 1
    Fiber.yield
    @waiting -= 1
  end

  def unblock(_blocker, fiber)
    @lock.synchronize do
      @ready << fiber
      @woken.signal
    end
  end

  def close
    while @waiting > 0
      @lock.synchronize { @woken.wait(@lock) while @ready.empty? }
      @lock.synchronize { @ready.shift }.resume
    end
  end
end

mail = Queue.new
got = nil
reactor = Thread.new do
  Fiber.set_scheduler(Loop.new)
  Fiber.schedule { got = mail.pop }
end
mail << :letter
reactor.join
raise "got #{got.inspect}" unless got == :letter
