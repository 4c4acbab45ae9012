# Two threads exclude each other with Peterson's algorithm.
# Bug: each gives away the turn before it raises its flag.
class Gate
  def initialize
    @wants = [false, false]
    @turn = 0
  end

  def want(me, value) = @wants[me] = value
  def defer_to(other) = @turn = other
  def blocked?(other) = @wants[other] && @turn == other

  def pass_through(me)
    defer_to(1 - me)
    want(me, true)
    Thread.pass while blocked?(1 - me)
    yield
    want(me, false)
  end
end

gate = Gate.new
inside = []
threads = [0, 1].map do |me|
  Thread.new do
    gate.pass_through(me) do
      inside.push(me)
      raise "both are inside" unless inside.one?
      inside.pop
    end
  end
end
threads.each(&:join)
