# A worker parks itself until the main thread has an order for it.
# Bug: the wake-up can come before the worker has stopped.
order = nil
worker = Thread.new do
  Thread.stop until order
  order.upcase
end
Thread.pass
order = "tea"
worker.wakeup if worker.alive?
raise "no tea" unless worker.value == "TEA"
