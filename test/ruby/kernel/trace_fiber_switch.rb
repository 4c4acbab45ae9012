main = Fiber.current
log = []
trace = TracePoint.new(:fiber_switch, :b_call) do |point|
  log << [point.event, Fiber.current == main, point.lineno, point.method_id, point.self.class]
end
fiber = Fiber.new do
  Fiber.yield
  raise "stop"
end
trace.enable
fiber.resume
fiber.resume rescue nil
trace.disable
log.each { p it }

count = 0
counter = TracePoint.new(:fiber_switch) { count += 1 }
counter.enable { Enumerator.new { it << 1 << 2 }.then { |items| 2.times { items.next } } }
p count
counter.enable { Fiber.new { main.transfer }.transfer }
p count
counter.enable { Thread.new { Fiber.new {}.resume }.join }
p count
