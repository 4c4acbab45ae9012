# Calls that would be compiled once for each of many lengths, names and classes, in blocks that share outer variables.
names = %i[a b c d e f]
classes = Array.new(4) do |number|
  Class.new do
    names.each_with_index do |name, at|
      class_eval "def #{name}(x = 1, y = 2, *rest) = [x, y, #{at}].each_with_index.sum { |v, i| v * i + #{number} } + rest.size"
    end
  end
end
objects = classes.map(&:new)
total = 0
3.times do |round|
  scale = round + 1
  1500.times do |index|
    args = Array.new(index % 5) { it + index }
    object, name = objects[index % 4], names[index / 4 % 6]
    total += object.public_send(name, *args) * scale + object.send(names[index % 6], *args) - object.__send__(name, 1, *args)
    binding.local_variable_set(:scale, 7) if index == 1400
  end
  p total
end
