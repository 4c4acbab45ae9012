# One call of `new` that meets more classes than it can list.
def make(klass, number) = klass.new(number) { :block }

classes = Array.new(14) do |index|
  Class.new do
    attr_reader :sum
    class_eval "def initialize(number) = (@sum = number + #{index}; @given = yield; :ignored)"
  end
end
p(Array.new(3000) { make(classes[_1 % 14], _1).sum }.sum)

classes[0].define_method(:initialize) { |number| sleep(0.001); @sum = -number }
classes[1].define_singleton_method(:new) { |number| [number] }
classes[2].private_class_method(:new)
classes[3].define_method(:initialize) { |first, second| }
classes[4].define_method(:initialize) { |*rest| @sum = rest }
classes[5].define_method(:initialize) { |_number| raise "refused" }
[*classes.first(6), Array, Struct.new(:sum), Integer, Object.new.singleton_class].each do |klass|
  p make(klass, 2).then { _1.is_a?(Array) ? _1 : _1.sum }
rescue => error
  p error.class
end
