# A slow update runs under a timeout and a lock that is taken by hand.
# Bug: a timeout between `lock` and `begin` leaves the lock held.
require "timeout"

lock = Mutex.new
rows = []
begin
  Timeout.timeout(0.1) do
    lock.lock
    begin
      rows << :row
    ensure
      lock.unlock
    end
  end
rescue Timeout::Error
  rows.clear
end
Thread.new { lock.synchronize { rows.size } }.join
