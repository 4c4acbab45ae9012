# Eight workers file many records, and a report is made when the last has finished.
records = Queue.new
remaining = 8
lock = Mutex.new
report = nil
workers = Array.new(8) do |id|
  Thread.new do
    20.times { |n| records << [id, n] }
    records << [id, :total]
    last = lock.synchronize { (remaining -= 1).zero? }
    report = records.size if last
  end
end
workers.each(&:join)
raise "reported #{report} records" unless report == 8 * 21
