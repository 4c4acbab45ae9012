require "objspace"

class Point
  attr_writer :label

  def initialize(x, y)
    @x = x
    @y = y
  end
end

Point.new(1, 2).freeze
point = Point.new(3, 4)
point.label = "corner"

puts ObjectSpace.shape_tree(Point)
puts ObjectSpace.dump(point)
