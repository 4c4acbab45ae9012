# A client gives up on a slow reply and asks again.
requests = Queue.new
server = Thread.new do
  while (request = requests.pop)
    request[:reply] << request[:number] * 10
  end
end

[1, 2].each do |number|
  replies = Queue.new
  requests << { number:, reply: replies }
  answer = replies.pop(timeout: 0.2)
  raise "#{number} gave #{answer}" unless answer.nil? || answer == number * 10
end
requests.close
server.join
