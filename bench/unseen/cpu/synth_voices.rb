# Synthesises a tune sample by sample from oscillators, envelopes and effects layered with modules and super.
SCALE = (ARGV[0] || 1).to_f
NOTES = (800 * SCALE).ceil
RATE = 22_050.0

class Oscillator
  def initialize(frequency:, **)
    @step = frequency / RATE
    @phase = 0.0
  end

  def next_sample
    @phase = (@phase + @step) % 1.0
    shape(@phase)
  end
end

module Envelope
  def initialize(attack: 0.01, decay: 6.0, **)
    super
    @attack, @decay, @clock = attack, decay, 0.0
  end

  def next_sample
    @clock += 1 / RATE
    super * (@clock < @attack ? @clock / @attack : Math.exp(-@decay * (@clock - @attack)))
  end
end

module LowPass
  def next_sample
    @level ||= 0.0
    @level += 0.2 * (super - @level)
  end
end

class Bell < Oscillator
  include Envelope
  def shape(phase) = (1..3).sum { |harmonic| Math.sin(2 * Math::PI * phase * harmonic) / harmonic**2 }
end

class Bass < Oscillator
  include Envelope
  prepend LowPass
  def shape(phase) = 2 * phase - 1
end

class Snare < Oscillator
  include Envelope

  def shape(_phase)
    @register ||= 0xACE1
    @register = (@register >> 1) ^ (-(@register & 1) & 0xB400)
    @register.odd? ? 0.5 : -0.5
  end
end

def echo(length, feedback)
  line = Array.new(length, 0.0)
  cursor = -1
  lambda do |sample|
    cursor = (cursor + 1) % length
    line[cursor] = sample + line[cursor] * feedback
  end
end

effects = [echo(441, 0.3), echo(1_103, 0.2), ->(sample) { Math.tanh(sample) }]
energy = NOTES.times.sum do |n|
  pitch = 220 * 2**([0, 3, 5, 7, 10][n * n % 7 % 5] / 12.0)
  voices = [Bell.new(frequency: pitch), Bass.new(frequency: pitch / 2, decay: 2.0)]
  voices << Snare.new(frequency: 1, attack: 0.001, decay: 30.0) if n.odd?
  1_000.times.sum { (effects.inject(voices.sum(&:next_sample)) { |sample, effect| effect.(sample) } * 32_767).round.abs }
end
puts "notes #{NOTES} level #{(energy / (NOTES * 1_000.0)).round(2)}"
