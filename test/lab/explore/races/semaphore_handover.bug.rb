# Jobs share two permits, with a busy monitor thread beside them.
# Bug: a permit is checked and taken in separate steps.
class Permits
  def initialize(count)
    @free = count
    @lock = Mutex.new
  end

  def try_acquire
    return false unless @lock.synchronize { @free > 0 }

    @lock.synchronize { @free -= 1 }
  end

  def release = @lock.synchronize { @free += 1 }
end

permits = Permits.new(2)
lock = Mutex.new
active = peak = ticks = 0
monitor = Thread.new { 5.times { lock.synchronize { ticks += active } } }
jobs = Array.new(3) do
  Thread.new do
    next unless permits.try_acquire

    lock.synchronize { peak = [peak, active += 1].max }
    lock.synchronize { active -= 1 }
    permits.release
  end
end
[monitor, *jobs].each(&:join)
raise "#{peak} jobs at once" if peak > 2
