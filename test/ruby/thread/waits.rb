# Timeouts, wake-ups and interrupts of each kind of wait.
def attempt
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

def blocked(&) = Thread.new(&).tap { |thread| thread.report_on_exception = false; Thread.pass until thread.stop? }

queue, sized, mutex, condition = Queue.new, SizedQueue.new(1), Mutex.new, ConditionVariable.new
p queue.pop(timeout: 0), queue.pop(timeout: 0.005), sized.push(1).push(2, timeout: 0.005)
attempt { queue.pop(true) }
attempt { sized.push(2, true) }
attempt { queue.pop(true, timeout: 1) }
attempt { queue.pop(timeout: "1") }
attempt { sleep(-1) }
attempt { sleep("1") }
attempt { mutex.unlock }
attempt { mutex.synchronize { mutex.lock } }
p mutex.synchronize { [condition.wait(mutex, 0.005), mutex.owned?] }

producers = Array.new(3) { |n| blocked { sized << n } }
p sized.num_waiting
sized.max = 4
producers.each(&:join)
p sized.size

sleeper = blocked { sleep; :woken }
p sleeper.status, sleeper.join(0.005), sleeper.backtrace_locations.first.label, sleeper.wakeup.value

victim = blocked { mutex.synchronize { condition.wait(mutex) rescue [$!.message, mutex.owned?] } }
victim.raise("stop")
p victim.value, mutex.locked?

holder = blocked { mutex.lock; sleep }
heir = blocked { mutex.synchronize { :inherited } }
holder.kill
p heir.value

masked = blocked do
  Thread.handle_interrupt(RuntimeError => :never) { queue << [queue.pop, Thread.pending_interrupt?] }
rescue => e
  e.message
end
masked.raise("later")
queue << :item
p masked.value, queue.pop

order = Queue.new
[0.09, 0.03, 0.06].map { |delay| Thread.new { sleep delay; order << delay } }.each(&:join)
p Array.new(3) { order.pop }
