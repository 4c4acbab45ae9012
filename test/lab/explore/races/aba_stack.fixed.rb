# A free list is popped with compare-and-set.
Node = Struct.new(:name, :below)

class FreeList
  def initialize(names)
    @lock = Mutex.new
    @head = [names.reverse.reduce(nil) { |below, name| Node.new(name, below) }, 0]
  end

  def head = @lock.synchronize { @head }

  def swap(seen, node)
    @lock.synchronize do
      next false unless @head[1] == seen[1]

      @head = [node, @head[1] + 1]
    end
  end

  def pop
    loop do
      seen = head
      return seen[0] if swap(seen, seen[0].below)
    end
  end

  def push(node)
    loop do
      seen = head
      node.below = seen[0]
      return if swap(seen, node)
    end
  end
end

list = FreeList.new(%w[a b c d e])
slow = Thread.new { list.pop.name }
fast = Thread.new do
  first, second = list.pop, list.pop
  list.push(first)
  second.name
end
names = [slow.value, fast.value, list.pop.name]
raise "handed out #{names}" unless names.uniq == names
