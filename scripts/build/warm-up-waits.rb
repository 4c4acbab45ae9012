# Threads and fibers that switch often enough for their continuations to be compiled.
lock = Mutex.new
changed = ConditionVariable.new
queue = SizedQueue.new(1)
done = false
worker = Thread.new do
  Thread.current[:sum] = 0
  while (item = queue.pop)
    lock.synchronize { Thread.current[:sum] += item }
  end
  lock.synchronize do
    done = true
    changed.signal
  end
end
echo = Fiber.new { |value| loop { value = Fiber.yield(value) } }
numbers = Enumerator.new { |out| 3000.times { out << it } }
loop { queue << echo.resume(numbers.next) }
queue.close
lock.synchronize { changed.wait(lock) until done }
worker.value
