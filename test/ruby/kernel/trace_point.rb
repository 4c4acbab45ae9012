def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)

def risky(value)
  Integer(value)
rescue ArgumentError
  :bad
end

def failing
  raise IOError
end

def pausing = Fiber.yield(:paused)

def events_of(*names, &block)
  seen = []
  TracePoint.new(*names) { |point| seen << [point.event, point.method_id, point.lineno] }.enable(&block)
  seen
end

# Compiled code gives way to tracing, and runs again afterwards.
p fib(18), events_of(:call) { fib(10) }.size, fib(18)

p(events_of(:line, :call) do
  total = 0
  while total < 2
    total += fib(1)
  end
end)

p events_of(:raise, :rescue) { risky("x") }.map(&:first)
p events_of(:call, :return) { failing rescue nil }.map { it.first(2) }
p events_of(:c_call, :c_return) { "a".upcase }
p events_of(:class, :end) { class Traced; end }
p events_of(:call, :return) { fiber = Fiber.new { pausing }; fiber.resume; fiber.resume }

TracePoint.new(:return) { p [it.return_value, it.binding.local_variable_get(:n), it.parameters, it.defined_class] }
          .enable(target: method(:fib)) { [risky("1"), fib(1)] }

begin
  TracePoint.new(:call) { raise "from the hook" }.enable { fib(1) }
rescue => error
  p error
end

calls = []
set_trace_func(proc { |event, _, _, name, _, owner| calls << [name, owner] if event == "call" })
fib(0)
set_trace_func(nil)
p calls

point = TracePoint.new {}
p point, (point.lineno rescue $!)
