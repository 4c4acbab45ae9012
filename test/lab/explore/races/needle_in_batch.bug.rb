# Eight workers file many records, and a report is made when the last has finished.
# Bug: a worker signs off before its last record is filed.
records = Queue.new
remaining = 8
lock = Mutex.new
report = nil
workers = Array.new(8) do |id|
  Thread.new do
    20.times { |n| records << [id, n] }
    last = lock.synchronize { (remaining -= 1).zero? }
    records << [id, :total]
    report = records.size if last
  end
end
workers.each(&:join)
raise "reported #{report} records" unless report == 8 * 21
