# Holds 100,000 threads blocked on one Queue, and then releases them all.
COUNT = (100_000 * (ARGV[0] || 1).to_f).ceil

gate = Queue.new
threads = Array.new(COUNT) { |id| Thread.new { gate.pop + id } }
Thread.pass until gate.num_waiting == COUNT
COUNT.times { gate << 1 }
abort "wrong total" unless threads.sum(&:value) == (1..COUNT).sum
puts "threads #{COUNT}"
