# A reader takes a snapshot of two counters by reading them until two passes agree.
class Register
  def initialize(value)
    @lock = Mutex.new
    @state = [value, 0]
  end

  def read = @lock.synchronize { @state }
  def write(value) = @lock.synchronize { @state = [value, @state[1] + 1] }
end

left, right = Register.new(0), Register.new(0)
writer = Thread.new do
  left.write(1)
  right.write(1)
  right.write(0)
  left.write(0)
end
reader = Thread.new do
  loop do
    first, middle, again = left.read, right.read, left.read
    break [first[0], middle[0]] if first == again
  end
end
raise "impossible snapshot" if reader.value == [0, 1]
writer.join
