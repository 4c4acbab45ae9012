# An endless recursion must overflow even if its fiber stops at every level.
def yielding = (Fiber.yield; yielding)
def passing = (Thread.pass; passing)
def inspecting = (binding; inspecting)

fiber = Fiber.new { yielding }
begin
  loop { fiber.resume }
rescue SystemStackError => error
  p error.class
end
other = Thread.new { loop { Thread.pass } }
%i[passing inspecting].each do |name|
  send(name)
rescue SystemStackError => error
  p error.class
  other.kill
end
