# Islands in separate Ractors evolve delivery routes and exchange their best ones after every epoch.
Warning[:experimental] = false
SCALE = (ARGV[0] || 1).to_f
EPOCHS = (100 * SCALE).ceil
STOPS = Ractor.make_shareable(Random.new(1).then { |rng| Array.new(36) { [rng.rand(500), rng.rand(500)] } })

Route = Data.define(:stops, :length) do
  def self.through(stops)
    length = stops.zip(stops.rotate).sum do |from, to|
      (x1, y1), (x2, y2) = STOPS[from], STOPS[to]
      Math.sqrt((x1 - x2)**2 + (y1 - y2)**2).round
    end
    new(stops:, length:)
  end
end

class Island
  def initialize(seed)
    @rng = Random.new(seed)
    @routes = Array.new(40) { Route.through(STOPS.each_index.to_a.shuffle(random: @rng)) }
  end

  def evolve(migrants)
    @routes.concat(migrants)
    10.times { @routes = [best, *Array.new(39) { breed(pick, pick) }] }
    best
  end

  private

  def best = @routes.min_by(&:length)
  def pick = @routes.sample(3, random: @rng).min_by(&:length)

  def breed(mother, father)
    child = mother.stops.take(@rng.rand(STOPS.size)) | father.stops
    from, to = Array.new(2) { @rng.rand(child.size) }.minmax
    child[from..to] = child[from..to].reverse if @rng.rand < 0.4
    Route.through(child)
  end
end

islands = Array.new(3) do |seed|
  port = Ractor::Port.new
  worker = Ractor.new(seed, port) do |own_seed, out|
    island = Island.new(own_seed)
    loop do
      case Ractor.receive
      in [:evolve, migrants] then out << island.evolve(migrants)
      in :stop then break
      end
    end
  end
  [worker, port]
end

champions = []
history = Array.new(EPOCHS) do |epoch|
  islands.each_with_index { |(worker, _), i| worker << [:evolve, champions.rotate(i + 1).first(epoch % 2)] }
  champions = islands.map { |_, port| port.receive }
  champions.sum(&:length)
end
islands.each { |worker, _| worker.send(:stop).join }
puts "shortest #{champions.map(&:length).min} checksum #{history.sum}"
