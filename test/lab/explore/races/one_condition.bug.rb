# Producers and consumers of a one-slot mailbox share one condition variable.
# Bug: `signal` can wake a thread of the wrong kind, and then everyone waits.
class Mailbox
  def initialize
    @slot = []
    @lock = Mutex.new
    @changed = ConditionVariable.new
  end

  def put(item) = exchange(0) { @slot << item }
  def take = exchange(1) { @slot.pop }

  def exchange(size)
    @lock.synchronize do
      @changed.wait(@lock) until @slot.size == size
      @changed.signal
      yield
    end
  end
end

mailbox = Mailbox.new
threads = [1, 2].flat_map { |item| [Thread.new { mailbox.put(item) }, Thread.new { mailbox.take }] }
threads.each(&:join)
