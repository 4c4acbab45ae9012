# Push parsers written as fibers decode many interleaved telemetry streams that arrive in ragged chunks.
SCALE = (ARGV[0] || 1).to_f
ROUNDS = (40 * SCALE).ceil

class Decoder
  class Hangup < StandardError; end

  def initialize(&on_frame)
    @buffer = "".b
    @on_frame = on_frame
    @fiber = Fiber.new { decode }.tap(&:resume)
  end

  def <<(chunk)
    @fiber.resume(chunk)
    self
  end

  def close = @fiber.raise(Hangup)

  private

  def decode
    frames = 0
    loop do
      kind, length = take(3).unpack("Cn")
      payload = take(length)
      raise "bad trailer" unless take(1).ord == payload.sum(8)
      @on_frame.call(kind, kind.even? ? payload.unpack("s>*") : payload.split(","))
      frames += 1
    end
  rescue Hangup
    frames
  end

  def take(count)
    @buffer << Fiber.yield while @buffer.bytesize < count
    @buffer.slice!(0, count)
  end
end

def frame(rng)
  kind = rng.rand(6)
  readings = Array.new(rng.rand(2..12)) { rng.rand(-900..900) }
  payload = kind.even? ? readings.pack("s>*") : readings.join(",")
  [kind, payload.bytesize, payload, payload.sum(8)].pack("Cna*C")
end

rng = Random.new(9)
streams = Array.new(50) { Array.new(120) { frame(rng) }.join }
totals = Hash.new(0)
frames = ROUNDS.times.sum do
  links = streams.map { |bytes| [bytes.dup, Decoder.new { |kind, values| totals[kind] += values.sum(&:to_i) }] }
  open = links
  until open.empty?
    open.each { |bytes, decoder| decoder << bytes.slice!(0, rng.rand(1..24)) }
    open = open.reject { |bytes, _| bytes.empty? }
  end
  links.sum { |_, decoder| decoder.close }
end
puts "frames #{frames} totals #{totals.sort.map(&:last).join(' ')}"
