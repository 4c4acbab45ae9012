# Two readers validate a record against a sequence number while a writer publishes twice and an auditor counts.
class Slot
  def initialize(value)
    @value = value
    @lock = Mutex.new
  end

  def get = @lock.synchronize { @value }
  def set(value) = @lock.synchronize { @value = value }
end

sequence, low, high, reads = Slot.new(0), Slot.new(0), Slot.new(0), Slot.new(0)
busy = Slot.new(false)
writer = Thread.new do
  [1, 2].each do |value|
    busy.set(true)
    low.set(value)
    high.set(value)
    sequence.set(value)
    busy.set(false)
  end
end
readers = Array.new(2) do
  Thread.new do
    reads.set(reads.get + 1)
    before = sequence.get
    pair = [high.get, low.get]
    pair if !busy.get && sequence.get == before
  end
end
auditor = Thread.new { 2.times { reads.get } }
seen = readers.filter_map(&:value)
[writer, auditor].each(&:join)
raise "torn: #{seen}" if seen.any? { |a, b| a != b }
