def shapes(a, b = a + 1, *c, d, e:, f: e * 2, **g, &h) = [a, b, c, d, e, f, g, h&.call]
p shapes(1, 2, e: 3)
p shapes(*[1, 2], 3, *4, 5, f: 0, **{ e: 1, "s" => 2 }) { :block }
p method(:shapes).parameters

def forwards(first, ...) = shapes(first, ...)
def anonymous(*, **, &) = shapes(0, *, **, &)
p forwards(1, 2, e: 3) { 4 }, anonymous(1, e: 2)

def unpacks((a, (b, *c)), _, _) = [a, b, c, _]
p unpacks([1, [2, 3]], 4, 5)

def all(*values, **options) = [values, options]
list = [1, 2]
p all(*list, last: list.pop), all(**{}), all(**nil), all({ a: 1 })
x = 1
p all(x:), [*list, **{}], [*nil, **{ a: 1 }]

class Parent
  def call(*values, **options) = [values, options, block_given?]
end
class Child < Parent
  def call(a, b = 2, *c, d, e: 5, **f)
    a = :changed
    [super, [1].map { super() }, eval("super")]
  end
end
p Child.new.call(1, 4, g: 6) {}

def pair = yield([1, 2])
p pair { |a| a }, pair { |a,| a }, pair { |a, b| b }, pair { |*a| a }, pair { it }, pair { _1 }, pair { [_1, _2] }
p pair { |a, k: 1| a }, pair { |a = 5, b = 6| [a, b] }

[-> { shapes }, -> { shapes(1, 2) }, -> { unpacks(1, 2, 3, 4) }, -> { ->(**nil) {}.call(a: 1) }, -> { all(**1) }].each do |call|
  call.()
rescue ArgumentError, TypeError => error
  puts error.message
end
