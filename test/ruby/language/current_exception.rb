# `$!` follows each handler, however often it has just been nil.
def guarded
  yield
ensure
  $seen = $!&.message
end

seen = Array.new(900) do |turn|
  guarded {}
  before = $seen
  begin
    guarded { raise "turn" if turn % 3 == 0 }
  rescue
    in_fiber = Fiber.new { $! }.resume
    next [before, $seen, in_fiber, $!.message]
  end
  [before, $seen, $!]
end
p seen.tally
