# Lookups share one load of a key, and give up on it after a while.
require "timeout"

class Cache
  def initialize
    @lock = Mutex.new
    @loaded = ConditionVariable.new
    @loading = false
    @value = nil
  end

  def claim
    @lock.synchronize do
      @loaded.wait(@lock) while @loading
      @loading = @value.nil?
    end
  end

  def fetch
    Thread.handle_interrupt(Object => :never) { load_once { Thread.handle_interrupt(Object => :immediate) { yield } } }
    @value
  end

  def load_once
    return unless claim

    begin
      @value = yield
    ensure
      @lock.synchronize do
        @loading = false
        @loaded.broadcast
      end
    end
  end
end

cache = Cache.new
impatient = Array.new(2) do
  Thread.new do
    Timeout.timeout(0.25) { cache.fetch { "row".upcase } }
  rescue Timeout::Error
    nil
  end
end
impatient.each(&:join)
raise "no row" unless cache.fetch { "ROW" } == "ROW"
