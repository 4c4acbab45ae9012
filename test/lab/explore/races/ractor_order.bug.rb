# Two Ractors square numbers for one port.
# Bug: the answers are assumed to come in the order of the questions.
Warning[:experimental] = false
answers = Ractor::Port.new
[2, 3].each_with_index { |number, index| Ractor.new(answers, number, index) { |port, n, i| port << [i, n * n] } }
squares = Array.new(2) { answers.receive.last }
raise "squares: #{squares}" unless squares == [4, 9]
