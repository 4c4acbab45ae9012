# A bus calls its listeners while another thread unsubscribes.
# Bug: the bus calls a listener under its own lock, and the listener leaves under its own.
require "monitor"

class Bus
  def initialize
    @lock = Monitor.new
    @listeners = []
  end

  def subscribe(listener) = @lock.synchronize { @listeners << listener }
  def unsubscribe(listener) = @lock.synchronize { @listeners.delete(listener) }
  def publish(event) = @lock.synchronize { @listeners.each { it.call(event) } }
end

class Widget
  def initialize(bus)
    @bus = bus
    @lock = Monitor.new
    @seen = []
    bus.subscribe(self)
  end

  def call(event) = @lock.synchronize { @seen << event }
  def dispose = @lock.synchronize { @seen.clear && @bus.unsubscribe(self) }
end

bus = Bus.new
widget = Widget.new(bus)
[Thread.new { bus.publish(:click) }, Thread.new { widget.dispose }].each(&:join)
