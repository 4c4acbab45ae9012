# The same source means something else in another place.
def x = :method
def with_local(x) = eval("x")
def without_local(y) = eval("x")
def with_two(y, x) = eval("x")
p 3.times.map { [with_local(it), without_local(it), with_two(0, it + 10)] }

p 2.times.flat_map { [eval("[__FILE__, __LINE__]", nil, "a", 1), eval("[__FILE__, __LINE__]", nil, "b", 1), eval("[__FILE__, __LINE__]", nil, "b", 7)] }
p 2.times.flat_map { ["__ENCODING__", "__ENCODING__".b].map { |source| eval(source) } }
p 3.times.map { |turn| eval("/\#{turn}/o") }, 2.times.map { eval("'text'") }.then { |a, b| a.equal?(b) }

def yielding = eval("yield")
p 2.times.map { |turn| yielding { turn } }
p 2.times.map { (Class.new { eval("def name_of = 1") }).instance_methods(false) }
p 2.times.map { |turn| Module.new.tap { it.const_set(:A, turn) }.module_eval("A") }
p 2.times.map { |turn| binding.tap { it.local_variable_set(turn.zero? ? :a : :x, turn) }.eval("x") }

warnings = 0
Warning.define_singleton_method(:warn) { |*| warnings += 1 }
2.times { eval("{ a: 1, a: 2 }") }
p warnings

shy = Class.new { define_method(:before) {}; private; define_method(:after) {} }
shy.define_method(:outside) {}
p shy.private_instance_methods(false), shy.instance_methods(false).sort

def hot(limit, total = 0) = (eval("local = limit; 3.times { total += local }; total += 1 while total < 50; total") + total)
p 2000.times.sum { hot(it % 30) }, hot(0.5)
def leaving(turn) = (eval("[1].each { return turn if turn.odd? }"); 0)
def nested(depth) = eval("depth == 0 ? [] : [depth, *nested(depth - 1), depth]")
def once(turn) = eval("[1].map { /\#{turn}/o }")
p 2000.times.sum { leaving(it) }, 300.times.map { nested(3) }.uniq, 2.times.map { once(it) }
