def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end

class Base
  def run(a, b = 1, *c, d:, e: 2, **f, &g) = [:base, a]
end

class Derived < Base
  def run(...) = [:derived, super]
  def called_as = [__method__, __callee__]
  alias other called_as
  ruby2_keywords def relay(*args) = run(*args)
end

method = Derived.new.method(:run)
p method.arity, method.owner, method.super_method.parameters, method.call(1, d: 2)
puts method.inspect.sub(/ \S+>/, ""), method.super_method.unbind.inspect.sub(/ \S+>/, "")
p Derived.new.other, Derived.instance_method(:other).original_name, Derived.new.relay(5, d: 1)
p Derived.instance_method(:other) == Derived.instance_method(:called_as)
p Base.instance_method(:run).bind_call(Derived.new, 3, d: 4)
attempt { method.unbind.bind(1) }
attempt { 1.method(:absent) }

p [proc {}, proc { |a, b = 1| }, proc { |*a| }, ->(a, b = 1) {}, ->(a:) {}, :a.to_proc].map(&:arity)
p proc { |a, (b, c)| }.parameters, proc { _2 }.parameters(lambda: true)
add = ->(a, b, c) { a + b + c }
p add.curry[1][2, 3], add.curry.lambda?
attempt { add.curry(2) }
double = proc { _1 * 2 }
p (double >> 1.method(:+)).call(5), (double << :succ.to_proc).call(5), [1, 2].map(&10.method(:-))
attempt { double >> 1 }
attempt { lambda(&double) }
p double == double.dup, Class.new(Proc).new { 1 }.call
