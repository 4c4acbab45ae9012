def error
  yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

Point = Struct.new(:x, :y) do
  def norm = x.abs + y.abs
end
point = Point.new(1, -2)
point.x += 1
point["y"] *= 2
p point, point.norm, point[-1], point.to_h, point.each_pair.to_a, Point.new(y: 1), Point[1], { point => 1 }[Point.new(2, -4)]
error { Point.new(1, 2, 3) }
error { point[:z] }
error { point[2] }
error { point.dup.freeze.x = 1 }

class Tagged < Point
  def initialize(tag, *)
    @tag = tag
    super(*)
  end
end
p Tagged.new(:t, 1, 2), Tagged.new(:t, 1, 2).instance_variables, Tagged.new(:t, 2, -4) == point
point.y = point
p point

Options = Struct.new(:size, keyword_init: true)
p Options, Options.new(size: 1)
error { Options.new(width: 1) }
p Struct.new(*("a".."t").map(&:to_sym)).new(*1..20).values_at(0, 15..17, -1)

Money = Data.define(:amount, :currency) do
  def initialize(amount:, currency: :eur) = super
end
money = Money.new(5)
p money, money.with(amount: 6), money.frozen?, money == Money.new(amount: 5, currency: :eur), money.to_h, Data.define.new
case money
in { amount: Integer => amount } then p amount
end
Pair = Data.define(:left, :right)
error { Pair.new(1) }
error { Pair.new(1, 2, 3) }
error { Pair.new(left: 1, right: 2, up: 3) }
