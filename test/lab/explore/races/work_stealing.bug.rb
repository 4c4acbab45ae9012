# An owner pops from one end of a deque while two thieves steal from the other.
# Bug: the owner races for the last item only when it saw exactly one, going by a top that it read too early.
class Atomic
  def initialize(value)
    @value = value
    @lock = Mutex.new
  end

  def get = @lock.synchronize { @value }
  def set(value) = @lock.synchronize { @value = value }
  def cas(old, new) = @lock.synchronize { @value == old && !!(@value = new) }
end

items, top, bottom = %i[a b c], Atomic.new(0), Atomic.new(3)
pop = lambda do
  b = bottom.get - 1
  t = top.get
  bottom.set(b)
  next items[b] if t < b

  won = t == b && top.cas(t, t + 1)
  bottom.set(b + 1)
  items[b] if won
end
steal = lambda do
  t = top.get
  items[t] if t < bottom.get && top.cas(t, t + 1)
end
threads = [Thread.new { [pop.call] }, Thread.new { [steal.call, steal.call] }, Thread.new { [steal.call] }]
taken = threads.flat_map(&:value).compact
raise "taken twice: #{taken}" unless taken.uniq == taken
