# A worker parks itself until the main thread has an order for it.
order = nil
orders = Queue.new
worker = Thread.new do
  order = orders.pop
  order.upcase
end
Thread.pass
orders << "tea"
raise "no tea" unless worker.value == "TEA"
