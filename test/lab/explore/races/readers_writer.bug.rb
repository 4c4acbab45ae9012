# A lock admits many readers or one writer.
# Bug: a reader is counted after it has checked for a writer, and not in the same step.
require "monitor"

class ReadWriteLock
  include MonitorMixin

  def initialize
    super
    @readers = 0
    @writing = false
    @changed = new_cond
  end

  def read
    synchronize { @changed.wait_while { @writing } }
    synchronize { @readers += 1 }
    yield.tap { release { @readers -= 1 } }
  end

  def write
    synchronize do
      @changed.wait_while { @writing || @readers > 0 }
      @writing = true
    end
    yield
    release { @writing = false }
  end

  def release
    synchronize do
      yield
      @changed.broadcast
    end
  end
end

lock = ReadWriteLock.new
pair = []
writer = Thread.new { lock.write { 2.times { pair.push(:half) } } }
sizes = Array.new(2) { Thread.new { lock.read { pair.count } } }.map(&:value)
writer.join
raise "saw #{sizes}" unless sizes.all?(&:even?)
