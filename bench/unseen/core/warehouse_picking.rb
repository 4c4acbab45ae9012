# Allocates orders from dated stock lots, batches the picks by aisle and reconciles nested stock reports.
SCALE = (ARGV[0] || 1).to_f
DAYS = (800 * SCALE).ceil
SKUS = Array.new(150) { |i| "SKU-#{1000 + i}".freeze }.freeze

Bin = Data.define(:aisle, :shelf)
Lot = Struct.new(:sku, :bin, :expires, :quantity)

class Warehouse
  def initialize
    @lots = Hash.new { |lots, sku| lots[sku] = [] }
  end

  def receive(lot) = @lots[lot.sku].push(lot).sort_by! { |held| [held.expires, *held.bin.to_h.values, held.quantity] }
  def low_stock = SKUS.select { |sku| @lots[sku].sum(&:quantity) < 40 }
  def discard(day) = @lots.each_value { |lots| lots.delete_if { |lot| lot.quantity.zero? || lot.expires < day } }

  def allocate(sku, wanted)
    @lots[sku].each_with_object([]) do |lot, picks|
      break picks if wanted.zero?
      taken = [lot.quantity, wanted].min
      next if taken.zero?
      lot.quantity -= taken
      wanted -= taken
      picks << { sku:, bin: lot.bin, taken: }
    end
  end

  def report
    @lots.values.flatten(1).group_by { |lot| lot.bin.aisle }.transform_values do |lots|
      lots.each_with_object(Hash.new(0)) { |lot, shelves| shelves[lot.bin.shelf] += lot.quantity }
    end
  end
end

def deep_difference(after, before)
  after.merge(before) { |_, a, b| a.is_a?(Hash) ? deep_difference(a, b) : a - b }
end

rng = Random.new(41)
warehouse = Warehouse.new
visited = Set.new
checksum = 0
DAYS.times do |day|
  warehouse.low_stock.each do |sku|
    2.times { warehouse.receive(Lot.new(sku, Bin.new(rng.rand(12), rng.rand(20)), day + rng.rand(2..15), rng.rand(15..50))) }
  end
  opening = warehouse.report
  orders = Array.new(120) { SKUS.sample(rng.rand(1..6), random: rng).to_h { |sku| [sku, rng.rand(1..9)] } }
  orders.each_slice(15) do |batch|
    demand = batch.reduce { |all, order| all.merge(order) { |_, a, b| a + b } }
    bins = demand.flat_map { |sku, wanted| warehouse.allocate(sku, wanted) }.map { |pick| pick[:bin] }.uniq
    route = bins.sort_by { |bin| [bin.aisle, bin.aisle.even? ? bin.shelf : -bin.shelf] }
    visited.merge(route)
    checksum += route.each_cons(2).sum { |a, b| (a.aisle - b.aisle).abs * 5 + (a.shelf - b.shelf).abs }
  end
  movement = deep_difference(warehouse.report, opening)
  checksum = (checksum * 31 + movement.sum { |aisle, shelves| shelves.values.minmax.sum * aisle }) % 1_000_000_007
  warehouse.discard(day)
end
puts "bins #{visited.size} checksum #{checksum}"
