# What can be made shareable, and the errors for what cannot.
Warning[:experimental] = false

def attempt
  p yield
rescue => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

class Stubborn
  def freeze = self
end

attempt { Ractor.make_shareable([Mutex.new]) }
attempt { Ractor.make_shareable(Stubborn.new) }
attempt { list = []; Ractor.shareable_proc { list } }
attempt { count = 1; block = Ractor.shareable_proc { count }; count = 2; block.() }
attempt { count = 1; Ractor.shareable_proc { count = 2 } }
attempt { Ractor.shareable_proc(self: []) {} }
attempt { Ractor.shareable_proc }
attempt { Ractor.new }
attempt { Ractor.new(name: 1) {} }
def yielding = Ractor.new { yield }
attempt { yielding {} }
attempt { eval "# shareable_constant_value: literal\nLIST = [Object.new]" }

step = 10
adder = Ractor.shareable_lambda(self: 5) { |n| [n].map { self + it + step }.first }
p adder.lambda?, adder.frozen?, Ractor.new(adder) { [it.(1), it] }.value.then { [it[0], it[1].equal?(adder)] }
p Ractor.shareable?(proc {}.freeze), Ractor.shareable?(Ractor.make_shareable(Set[+"a"]))

NOW = Ractor.make_shareable(Math.method(:sqrt))
p Ractor.new { NOW.(16) }.value

Ractor[:color] = :red
p Ractor["color"], Ractor.store_if_absent(:list) { [it] }, Ractor.store_if_absent(:list) { :again }
p Ractor.new { Ractor[:color] }.value
attempt { Ractor.new {}[:color] }
p Ractor.new { ENV.equal?(ENV) && ENV }.value.equal?(ENV)

p Ractor.new { [((@count = 1) rescue $!.message), (@count rescue $!.class), instance_variables] }.value
Thread.report_on_exception = false
p Ractor.new { Thread.current.report_on_exception }.value
p Ractor.new { Dir.chdir("/") { Dir.pwd } }.value
