# A coordinator Ractor commits once both participants have voted.
# Bug: votes carry no round, so a late vote from an aborted round counts in the next.
Warning[:experimental] = false
votes = Ractor::Port.new
participants = Array.new(3) do |id|
  Ractor.new(votes, id) do |votes, id|
    while (round = Ractor.receive)
      votes << [round, id, !(round == 1 && id == 0)]
    end
  end
end
ballot = lambda do |round|
  participants.each { it << round }
  yes = []
  while yes.size < 3
    voted_in, id, agrees = votes.receive
    break unless agrees

    yes << id
  end
  yes
end
first = ballot.(1)
second = ballot.(2)
participants.each { (it << nil).join }
raise "counted #{second}" if first.empty? && second == [2, 2, 0]
