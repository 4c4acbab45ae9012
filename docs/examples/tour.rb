def sum_of_squares(limit)
  total = 0
  1.upto(limit) { |n| total += n * n }
  total
end

worker = Thread.new { 20_000.times { sum_of_squares(1000) } }
worker.name = "worker"
sleep 0.01
puts "main is back"
worker.join
