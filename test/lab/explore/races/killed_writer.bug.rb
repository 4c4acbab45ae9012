# A writer is cancelled while it moves money.
# Bug: the kill can land between the two halves of a transfer.
class Ledger
  def initialize = @balances = { a: 10, b: 0 }
  def add(name, amount) = @balances[name] += amount
  def total = @balances.values.sum

  def move
    add(:a, -1)
    add(:b, 1)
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
