# Keeps an undoable calendar in a persistent red-black tree, balanced by pattern matching on Comparable keys.
SCALE = (ARGV[0] || 1).to_f
CALENDARS = (40 * SCALE).ceil

class Slot
  include Comparable
  attr_reader :day, :hour

  def initialize(day, hour)
    @day, @hour = day, hour
  end

  def <=>(other) = (day <=> other.day).nonzero? || hour <=> other.hour
end

class Bookings
  include Enumerable

  def initialize(root = nil)
    @root = root
  end

  def add(key)
    insert(@root, key) => [_, *children]
    self.class.new([:black, *children])
  end

  def each(&) = walk(@root, &)

  private

  def walk(node, &visit)
    return unless node
    _, left, key, right = node
    walk(left, &visit)
    yield key
    walk(right, &visit)
  end

  def insert(node, key)
    return [:red, nil, key, nil] if node.nil?
    colour, left, here, right = node
    raise KeyError, "already booked" if key == here
    balance(key < here ? [colour, insert(left, key), here, right] : [colour, left, here, insert(right, key)])
  end

  def balance(node)
    case node
    in [:black, [:red, [:red, a, x, b], y, c], z, d]
    in [:black, [:red, a, x, [:red, b, y, c]], z, d]
    in [:black, a, x, [:red, [:red, b, y, c], z, d]]
    in [:black, a, x, [:red, b, y, [:red, c, z, d]]]
    else return node
    end
    [:red, [:black, a, x, b], y, [:black, c, z, d]]
  end
end

rng = Random.new(33)
clashes = 0
checksum = CALENDARS.times.sum do
  history = [Bookings.new]
  2_500.times do |n|
    attempts = 0
    begin
      history << history.last.add(Slot.new(rng.rand(730), rng.rand(8..18)))
    rescue KeyError
      clashes += 1
      retry if (attempts += 1) < 3
    end
    history.pop(3) if n % 50 == 49
  end
  summer = Slot.new(170, 0)..Slot.new(260, 0)
  history.last(5).sum { |version| version.count { |slot| summer.cover?(slot) } + version.find { |slot| slot > summer.end }.hour }
end
puts "clashes #{clashes} checksum #{checksum}"
