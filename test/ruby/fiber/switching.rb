# Resuming, transferring and unwinding, also from deep in nested fibers.
def attempt
  p yield
rescue FiberError => e
  puts e.message
end

fiber = Fiber.new { |first, second| p [first, second]; p Fiber.yield(1, 2); p Fiber.yield; :done }
p fiber.resume(:a, :b), fiber.resume(3, 4), fiber.resume(key: 5)
attempt { fiber.resume }
attempt { Fiber.yield }
attempt { Fiber.current.resume }
attempt { outer = Fiber.new { Fiber.new { outer.resume }.resume }; outer.resume }
attempt { Thread.new(Fiber.new {}) { |other| other.resume rescue $!.message }.value }

root = Fiber.current
hopper = Fiber.new { |value| root.transfer(value + 1); :fell_off }
p hopper.transfer(1)
attempt { hopper.resume }
p hopper.transfer

def nest(levels) = levels == 0 ? Thread.pass || 0 : Fiber.new { nest(levels - 1) + 1 }.resume
other = Thread.new { nest(600) }
p nest(600), other.value

doomed = Fiber.new { begin; Fiber.yield; ensure; puts "unwound"; end }
doomed.resume
p doomed.kill.alive?
p Fiber.new { Fiber.yield rescue $!.message }.tap(&:resume).raise("caught")

Fiber[:depth] = 1
p Fiber.new { Fiber[:depth] += 1 }.resume, Fiber[:depth], Fiber.new(storage: nil) { Fiber[:depth] }.resume
