require "monitor"

monitor = Monitor.new
ready = monitor.new_cond
items = []
consumer = Thread.new do
  monitor.synchronize { monitor.synchronize { ready.wait_while { items.empty? }; [items.pop, monitor.mon_owned?] } }
end
Thread.pass until consumer.stop?
monitor.synchronize do
  p monitor.try_enter, Thread.new { monitor.try_enter }.value
  monitor.exit
  items << :job
  ready.signal
end
p consumer.value, monitor.mon_locked?
p((monitor.exit rescue $!.class))
