# A game loop ticks villagers whose behaviour is scripted as coroutines, with per-fiber storage for the actor.
SCALE = (ARGV[0] || 1).to_f
TICKS = (15_000 * SCALE).ceil

Villager = Struct.new(:id, :x, :y, :load, :script)

class Village
  attr_reader :stock, :retired

  def initialize(population)
    @rng = Random.new(14)
    @stock = Hash.new(0)
    @retired = 0
    @villagers = Array.new(population) { |id| hire(id) }
  end

  def tick(weather)
    @villagers.map! do |villager|
      villager.script.resume(weather)
      next villager if villager.script.alive?
      @retired += 1
      hire(villager.id)
    end
  end

  private

  def hire(id)
    Villager.new(id, 0, 0, 0).tap do |villager|
      trade = %i[wood fish stone][id % 3]
      villager.script = Fiber.new(storage: { actor: villager }) { @rng.rand(3..8).times { errand(trade) } }
    end
  end

  def me = Fiber[:actor]
  def next_frame = Fiber.yield

  def errand(good)
    walk_to(@rng.rand(-12..12), @rng.rand(-12..12))
    catch(:storm) do
      @rng.rand(4..14).times do
        weather = next_frame
        throw :storm if weather == :storm
        me.load += weather == :sun ? 2 : 1
      end
    end
    walk_to(0, 0)
    stock[good] += me.load
    me.load = 0
  end

  def walk_to(x, y)
    actor = me
    until actor.x == x && actor.y == y
      actor.x += x <=> actor.x
      actor.y += y <=> actor.y
      next_frame if next_frame == :rain && actor.load > 10
    end
  end
end

village = Village.new(240)
forecast = [:sun] * 14 + [:rain] * 8 + [:storm]
TICKS.times { |tick| village.tick(forecast[tick % forecast.size]) }
puts "retired #{village.retired} #{village.stock.sort.map { |good, amount| "#{good}=#{amount}" }.join(' ')}"
