# A lease is taken back by a reaper after a short time.
class Lease
  attr_reader :holder

  def initialize = @lock = Mutex.new
  def take(name) = @lock.synchronize { @holder = name }
  def release(name) = @lock.synchronize { @holder = nil if @holder == name }
end

lease = Lease.new
lease.take(:first)
reaper = Thread.new do
  sleep 0.02
  lease.take(:second)
end
Thread.new { lease.release(:first) }.join
reaper.join
raise "the lease is with #{lease.holder.inspect}" unless lease.holder == :second
