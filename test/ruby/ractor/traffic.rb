# Between one sender and one port, messages of every size arrive once each and in order, while short Ractors come and go.
Warning[:experimental] = false
PEERS = 4
COUNT = 60 * Integer(ARGV[0] || 1)
Stamp = Data.define(:sender, :number)
TABLE = Ractor.make_shareable(Array.new(2000) { "row #{it}" })

def cargo(random)
  case random.rand(40)
  when 0 then "x" * random.rand(700_000)
  when 1 then Array.new(random.rand(20_000)) { it }
  when 2..5 then TABLE.sample(random:)
  when 6..8 then Ractor.new(random.rand(99)) { it * 2 }
  else { size: random.rand(9), name: +"cargo" }
  end
end

def weigh(cargo)
  case cargo
  when Ractor then cargo.join && 1
  when String then cargo.frozen? ? TABLE.index { it.equal?(cargo) } : cargo.size
  else cargo.size
  end
end

peers = Array.new(PEERS) do |index|
  Ractor.new(index) do |me|
    inlet = Ractor::Port.new
    Ractor.main << [me, inlet]
    inlets = Ractor.receive
    random = Random.new(me)
    sender = Thread.new { COUNT.times { |number| inlets.each { it << [Stamp.new(me, number), cargo(random)] } } }
    expected = Array.new(PEERS, 0)
    weight = Array.new(PEERS * COUNT) do
      stamp, load = inlet.receive
      raise "#{stamp} is out of order" if stamp.number != expected[stamp.sender]
      expected[stamp.sender] += 1
      weigh(load)
    end
    sender.join
    [expected.uniq == [COUNT], weight.sum]
  end
end

inlets = Array.new(PEERS) { Ractor.receive }.sort_by(&:first).map(&:last)
peers.each { it << inlets }
p peers.map(&:value)

# Identity holds for the thousandth small shareable message as for the first, and a copy of one is a new object.
Ticket = Data.define(:number, :label, :span)
echo = Ractor.new do
  while (job = Ractor.receive)
    job[0] << job[1..]
  end
end
back = Ractor::Port.new
p(1500.times.all? do |number|
  ticket = Ticket.new(number * 1_000_003, "ticket #{number}".freeze, number..)
  text = +"twice"
  echo << [back, ticket, ticket.label, ticket.with, text, text]
  same, label, copy, first, second = back.receive
  same.equal?(ticket) && label.equal?(ticket.label) && copy == ticket && first.equal?(second) && { "twice" => true }[text]
end)
echo.send(nil).join

# More kinds of record than a worker keeps layouts for.
mirror = Ractor.new(back) { |port| while (records = Ractor.receive) do port << records end }
p(1100.times.all? do |number|
  records = Array.new(3) { { "key #{number}" => it, "é#{number % 7}": [it] } }
  mirror << records
  back.receive.then { |copies| copies == records && copies.all? { it.key?("key #{number}") } }
end)
mirror.send(nil).join
