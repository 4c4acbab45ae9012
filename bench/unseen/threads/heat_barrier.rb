# Four threads relax strips of a heated plate in lock step, meeting at a reusable barrier after each sweep.
SCALE = (ARGV[0] || 1).to_f
SWEEPS = (5_000 * SCALE).ceil
SIZE = 66

class Barrier
  def initialize(parties, &action)
    @parties, @action = parties, action
    @arrived = @generation = 0
    @lock = Mutex.new
    @released = ConditionVariable.new
  end

  def wait
    @lock.synchronize do
      generation = @generation
      if (@arrived += 1) == @parties
        @action.call
        @arrived = 0
        @generation += 1
        @released.broadcast
      end
      @released.wait(@lock) while generation == @generation
    end
  end
end

class Plate
  attr_reader :current

  def initialize
    @current, @scratch = Array.new(2) { Array.new(SIZE) { |y| Array.new(SIZE) { |x| y.zero? ? 100.0 + x : 20.0 } } }
  end

  def relax(y)
    above, row, below = @current[y - 1, 3]
    target = @scratch[y]
    1.upto(SIZE - 2) { |x| target[x] = (above[x] + below[x] + row[x - 1] + row[x + 1]) / 4 }
  end

  def swap
    @current, @scratch = @scratch, @current
  end
end

plate = Plate.new
probe = []
barrier = Barrier.new(4) do
  plate.swap
  probe << plate.current.dig(8, 30)
end
(1..SIZE - 2).each_slice(16).map do |strip|
  Thread.new do
    SWEEPS.times do
      strip.each { |y| plate.relax(y) }
      barrier.wait
    end
  end
end.each(&:join)
printf("sweeps %d heat %.3f probe %.3f\n", probe.size, plate.current.sum(&:sum), probe.sum)
