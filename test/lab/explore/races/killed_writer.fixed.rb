# A writer is cancelled while it moves money.
class Ledger
  def initialize = @balances = { a: 10, b: 0 }
  def add(name, amount) = @balances[name] += amount
  def total = @balances.values.sum

  def move
    Thread.handle_interrupt(Object => :never) do
      add(:a, -1)
      add(:b, 1)
    end
  end
end

ledger = Ledger.new
started = Queue.new
writer = Thread.new do
  started << true
  3.times { ledger.move }
end
started.pop
writer.kill.join
raise "the total is #{ledger.total}" unless ledger.total == 10
