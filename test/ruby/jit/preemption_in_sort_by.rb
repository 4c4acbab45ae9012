# A thread that spins in compiled code, inside a block called from a builtin, must let another run.
def spin_until(flags, key)
  turns = 0
  turns += 1 until flags[key]
  key
end

flags = [true, true, true, false]
300.times { [2, 0, 1].sort_by { |key| spin_until(flags, key) } }

entered = Queue.new
sorter = Thread.new do
  [2, 3, 0, 1].sort_by do |key|
    entered << key if key == 3
    -spin_until(flags, key)
  end
end
entered.pop
sleep 0.01
p sorter.backtrace_locations.map(&:base_label).grep(/spin|sort/)
flags[3] = true
p sorter.value
