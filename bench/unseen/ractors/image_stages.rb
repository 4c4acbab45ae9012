# Greyscale tiles are moved through a chain of Ractors that blur, find edges and build a histogram.
Warning[:experimental] = false
SCALE = (ARGV[0] || 1).to_f
TILES = (900 * SCALE).ceil
SIDE = 40

class Convolution
  def initialize(weights, divisor: 1)
    offsets = [-1, 0, 1].repeated_permutation(2).map { |dy, dx| dy * SIDE + dx }
    @taps = offsets.zip(weights).reject { |_, weight| weight.zero? }
    @divisor = divisor
  end

  def call(bytes)
    pixels = bytes.unpack("C*")
    pixels.each_index.map do |i|
      total = @taps.sum { |offset, weight| pixels[(i + offset) % pixels.size] * weight }
      (total / @divisor).abs.clamp(0, 255)
    end.pack("C*")
  end
end

def stage(filter, downstream)
  Ractor.new(Ractor.make_shareable(filter), downstream) do |convolution, out|
    while (tile = Ractor.receive)
      out.send(convolution.call(tile), move: true)
    end
    out.send(nil)
  end
end

credits = Ractor::Port.new
histogram = Ractor.new(credits) do |port|
  bins = Array.new(8, 0)
  while (tile = Ractor.receive)
    tile.each_byte { |level| bins[level >> 5] += 1 }
    port << :done
  end
  bins
end
edges = stage(Convolution.new([-1, 0, 1, -2, 0, 2, -1, 0, 1]), histogram)
blur = stage(Convolution.new([1, 2, 1, 2, 4, 2, 1, 2, 1], divisor: 16), edges)

rng = Random.new(6)
TILES.times do |n|
  credits.receive if n >= 8
  blur.send(rng.bytes(SIDE * SIDE), move: true)
end
blur.send(nil)
puts "tiles #{TILES} histogram #{histogram.value.join(' ')}"
