# Request threads share a bounded read-through cache in which concurrent misses wait for one loader.
SCALE = (ARGV[0] || 1).to_f
REQUESTS = (60_000 * SCALE).ceil

class Pending
  def initialize
    @gate = Thread::Queue.new
  end

  def fulfil(value)
    @value = value
    @gate.close
  end

  def value
    @gate.pop
    @value
  end
end

class Cache
  def initialize(limit)
    @limit = limit
    @entries = {}
    @lock = Mutex.new
  end

  def fetch(key)
    owner = false
    entry = @lock.synchronize do
      found = @entries.delete(key) || Pending.new.tap { owner = true }
      @entries.shift if @entries.size >= @limit
      @entries[key] = found
    end
    entry.fulfil(yield(key)) if owner
    entry.value
  end
end

def load_profile(key)
  id = key.delete_prefix("profile/").to_i
  Thread.pass if id % 8 == 0
  { name: "member #{id}", scores: Array.new(12) { |i| (id * 37 + i * i) % 101 }.sort }.freeze
end

cache = Cache.new(300)
clients = Array.new(8) do |client|
  Thread.new do
    rng = Random.new(client)
    REQUESTS.times.sum do
      profile = cache.fetch("profile/#{(rng.rand**3 * 1_000).floor}") { |key| load_profile(key) }
      profile[:name].size + profile[:scores].last(3).sum
    end
  end
end
puts "requests #{REQUESTS * clients.size} checksum #{clients.sum(&:value)}"
