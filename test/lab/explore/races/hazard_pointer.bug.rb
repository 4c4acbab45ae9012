# A reader announces the node that it uses, and two updaters free the nodes that they replace.
# Bug: the reader validates before it announces.
class Shared
  def initialize(value)
    @value = value
    @lock = Mutex.new
  end

  def get = @lock.synchronize { @value }
  def swap(value) = @lock.synchronize { @value.tap { @value = value } }
end
Node = Struct.new(:freed)

current, hazard, log = Shared.new(Node.new(false)), Shared.new(nil), Queue.new
reader = Thread.new do
  2.times do
    node = current.get
    next unless current.get.equal?(node)

    hazard.swap(node)
    was_freed = node.freed
    log << :read
    raise "freed while in use" if !was_freed && node.freed
  ensure
    hazard.swap(nil)
  end
end
updaters = Array.new(2) do
  Thread.new do
    log << :start
    old = current.swap(Node.new(false))
    unless hazard.get.equal?(old)
      log << :free
      old.freed = true
    end
  end
end
[reader, *updaters].each(&:join)
