# A Ractor keeps a balance for two others.
Warning[:experimental] = false
account = Ractor.new do
  balance = 0
  loop do
    case Ractor.receive
    in [:get, port] then port << balance
    in [:set, amount] then balance = amount
    in [:add, amount] then balance += amount
    in :close then break balance
    end
  end
end
clients = Array.new(2) do
  Ractor.new(account) do |account|
    account << [:add, 5]
    nil
  end
end
clients.each(&:join)
balance = (account << :close).value
raise "the balance is #{balance}" unless balance == 10
