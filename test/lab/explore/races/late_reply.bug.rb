# A client gives up on a slow reply and asks again.
# Bug: the late reply is taken for the answer to the next question.
requests = Queue.new
replies = Queue.new
server = Thread.new do
  while (request = requests.pop)
    request[:reply] << request[:number] * 10
  end
end

[1, 2].each do |number|
  requests << { number:, reply: replies }
  answer = replies.pop(timeout: 0.2)
  raise "#{number} gave #{answer}" unless answer.nil? || answer == number * 10
end
requests.close
server.join
