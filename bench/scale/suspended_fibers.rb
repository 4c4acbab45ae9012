# Holds 1,000,000 fibers suspended inside a method, and then finishes them all.
COUNT = (1_000_000 * (ARGV[0] || 1).to_f).ceil

def pause(id) = Fiber.yield + id

fibers = Array.new(COUNT) { |id| Fiber.new { pause(id) }.tap(&:resume) }
abort "wrong total" unless fibers.sum { |fiber| fiber.resume(1) } == (1..COUNT).sum
puts "fibers #{COUNT}"
