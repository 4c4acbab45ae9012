# A slow update runs under a timeout and a lock that is taken by hand.
require "timeout"

lock = Mutex.new
rows = []
begin
  Timeout.timeout(0.1) do
    lock.synchronize { rows << :row }
  end
rescue Timeout::Error
  rows.clear
end
Thread.new { lock.synchronize { rows.size } }.join
