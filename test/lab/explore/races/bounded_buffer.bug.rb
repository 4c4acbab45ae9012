# Two consumers take from a buffer that one producer fills.
# Bug: `if` in place of `while`, so another consumer can take the item between the signal and the wake-up.
class Buffer
  def initialize
    @items = []
    @lock = Mutex.new
    @filled = ConditionVariable.new
  end

  def put(item)
    @lock.synchronize do
      @items << item
      @filled.signal
    end
  end

  def take
    @lock.synchronize do
      @filled.wait(@lock) if @items.empty?
      @items.shift
    end
  end
end

buffer = Buffer.new
consumers = Array.new(2) { Thread.new { buffer.take } }
[1, 2].each { buffer.put(it) }
taken = consumers.map(&:value)
raise "took #{taken}" unless taken.compact.sort == [1, 2]
