# Five philosophers eat twice.
# Bug: each takes the left fork first.
forks = Array.new(5) { Mutex.new }
def think = nil
diners = Array.new(5) do |seat|
  first, second = forks.values_at(seat, (seat + 1) % 5)
  Thread.new do
    2.times do
      first.synchronize do
        think
        second.synchronize { think }
      end
    end
  end
end
diners.each(&:join)
