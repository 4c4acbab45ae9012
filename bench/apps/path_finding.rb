# Measures graph searches on a grid, with a binary heap, Arrays as Hash keys and a Set.
SCALE = (ARGV[0] || 1).to_f
MAPS = (22 * SCALE).ceil
SIDE = 110
STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]].freeze

class Heap
  def initialize(&priority)
    @items = []
    @priority = priority
  end

  def empty? = @items.empty?

  def <<(item)
    index = @items.size
    @items << item
    while index > 0 && before?(index, parent = (index - 1) / 2)
      swap(index, parent)
      index = parent
    end
    self
  end

  def pop
    swap(0, @items.size - 1)
    top = @items.pop
    index = 0
    loop do
      child = 2 * index + 1
      break if child >= @items.size
      child += 1 if child + 1 < @items.size && before?(child + 1, child)
      break unless before?(child, index)
      swap(index, child)
      index = child
    end
    top
  end

  private

  def before?(a, b) = @priority.call(@items[a]) < @priority.call(@items[b])

  def swap(a, b)
    @items[a], @items[b] = @items[b], @items[a]
  end
end

def neighbours(grid, (x, y))
  STEPS.each do |dx, dy|
    nx, ny = x + dx, y + dy
    yield [nx, ny], grid[ny][nx] if nx.between?(0, SIDE - 1) && (0...SIDE).cover?(ny) && grid[ny][nx] < 9
  end
end

def cheapest(grid, start)
  costs = Hash.new(Float::INFINITY)
  costs[start] = 0
  heap = Heap.new(&:first) << [0, start]
  until heap.empty?
    cost, place = heap.pop
    next if cost > costs[place]
    neighbours(grid, place) do |other, toll|
      next unless cost + toll < costs[other]
      heap << [costs[other] = cost + toll, other]
    end
  end
  costs.values.sum
end

def reachable(grid, start)
  seen = Set[start]
  queue = [start]
  while (place = queue.shift)
    neighbours(grid, place) { |other, _| queue << other if seen.add?(other) }
  end
  seen.size
end

random = Random.new(42)
checksum = 0
MAPS.times do
  grid = Array.new(SIDE) { Array.new(SIDE) { random.rand(1..9) } }
  start = [SIDE / 2, SIDE / 2]
  checksum = (checksum * 31 + cheapest(grid, start) + reachable(grid, start)) % 1_000_000_007
end
puts "checksum #{checksum}"
