# Trains a tiny neural network with scalar automatic differentiation built from closures and overloaded operators.
SCALE = (ARGV[0] || 1).to_f
STEPS = (12_000 * SCALE).ceil

class Value
  attr_accessor :data, :gradient, :visited

  def self.wrap(number) = number.is_a?(Value) ? number : new(number.to_f)

  def initialize(data, *inputs, &backward)
    @data, @inputs, @backward = data, inputs, backward
    @gradient = 0.0
  end

  def +(other)
    other = Value.wrap(other)
    Value.new(data + other.data, self, other) do |upstream|
      self.gradient += upstream
      other.gradient += upstream
    end
  end

  def *(other)
    other = Value.wrap(other)
    Value.new(data * other.data, self, other) do |upstream|
      self.gradient += other.data * upstream
      other.gradient += data * upstream
    end
  end

  def -@ = self * -1
  def -(other) = self + -other
  def coerce(number) = [Value.wrap(number), self]
  def softsign = Value.new(data / (1 + data.abs), self) { |upstream| self.gradient += upstream / (1 + data.abs)**2 }

  def backpropagate
    self.gradient = 1.0
    collect([]).reverse_each { |node| node.propagate }
  end

  protected

  def propagate = @backward.call(gradient)

  def collect(order)
    return order if visited || @backward.nil?
    self.visited = true
    @inputs.each { |input| input.collect(order) }
    order << self
  end
end

Neuron = Struct.new(:weights, :bias) do
  def call(inputs) = inputs.zip(weights).sum(bias) { |input, weight| input * weight }.softsign
end

rng = Random.new(19)
layers = [2, 8, 6, 1].each_cons(2).map do |inputs, outputs|
  Array.new(outputs) { Neuron.new(Array.new(inputs) { Value.new(rng.rand - 0.5) }, Value.new(0.0)) }
end
network = layers.map { |layer| ->(inputs) { layer.map { |neuron| neuron.call(inputs) } } }.reduce(:>>)
parameters = layers.flat_map { |layer| layer.flat_map { |neuron| [*neuron.weights, neuron.bias] } }

total_loss = STEPS.times.sum do
  x, y = Array.new(2) { rng.rand * 2 - 1 }
  error = network.([x, y]).first - (x * x + y > 0.3 ? 0.7 : -0.7)
  loss = error * error
  loss.backpropagate
  parameters.each do |parameter|
    parameter.data -= 0.03 * parameter.gradient
    parameter.gradient = 0.0
  end
  loss.data
end
puts "steps #{STEPS} loss #{total_loss.round(3)}"
