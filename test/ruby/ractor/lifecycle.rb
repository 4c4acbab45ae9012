# How a Ractor ends, and who may learn of it.
Warning[:experimental] = false
$stdout.sync = true

def attempt
  p yield
rescue => e
  puts "#{e.class}: #{e.message} (#{e.cause.class})"
end

def quietly
  Thread.current.report_on_exception = false
  yield
end

def descend = descend + 1

attempt { Ractor.new { quietly { descend } }.value }
attempt { Ractor.new { quietly { throw :nowhere } }.value }
attempt { Ractor.new { Thread.exit }.value }
attempt { Ractor.new { quietly { Ractor.current.close; Ractor.receive } }.value }

done = Ractor.new { [1] }
p done.value.equal?(done.value)
attempt { Ractor.new(done) { |other| quietly { other.value } }.value }
attempt { done << 1 }
p done.inspect.end_with?("terminated>")

# Its value is taken by a Ractor that did not create it.
slow = Ractor.new(name: "slow") { Ractor.receive * 2 }
taker = Ractor.new(slow) { |other| other << 21; [other.name, other.value] }
p taker.value
p Ractor.new { Ractor.new { Ractor.receive } }.value.send(:grandchild).value

turns = Ractor::Port.new
speaker = Ractor.new(turns) do |turns|
  $stdout.sync = true
  3.times { puts "worker #{Ractor.receive}"; turns << true }
end
3.times { puts "main #{it}"; speaker << it; turns.receive }
speaker.join

waiter = Thread.new { Ractor.receive }
Thread.pass until waiter.stop?
p waiter.kill.join.alive?
