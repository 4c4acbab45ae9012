# Code that is running compiled must see each change at its very next instruction.
class Meter
  STEP = 1
  def step = STEP
  def read(total) = total + step
end

def run(meter, turns)
  total = 0
  index = 0
  while index < turns
    yield index if index % 1000 == 999
    total = meter.read(total)
    index += 1
  end
  total
end

meter = Meter.new
p run(meter, 5000) { |i| Meter.class_eval { def step = Meter::STEP * 10 } if i == 2999 }
p run(meter, 5000) { |i| (Meter.send(:remove_const, :STEP); Meter.const_set(:STEP, 2)) if i == 2999 }
p run(meter, 5000) { |i| Meter.prepend(Module.new { def step = super + 1 }) if i == 2999 }
p run(meter, 5000) { |i| meter.define_singleton_method(:step) { 0.5 } if i == 2999 }
p run(Meter.new, 5000) { |i| Fiber.new { Meter.class_eval { def step = -1 } }.resume if i == 2999 }
p run(Meter.new, 5000) { |i| Thread.new { Meter.class_eval { def step = 7 } }.join if i == 2999 }
p run(Meter.new, 5000) { |i| catch(:done) { Meter.class_eval { def step = 3 }; throw :done } if i == 2999 }

module Tagged; end
def tagged?(object) = object.is_a?(Tagged) ? 1 : 0
plain = Meter.new
p 3000.times.sum { |i| Meter.include(Tagged) if i == 2000; tagged?(plain) }

def square(n) = n * n
squares = 0
3000.times do |i|
  Integer.prepend(Module.new { def *(other) = 1 }) if i == 2000
  squares += square(i)
end
p squares
