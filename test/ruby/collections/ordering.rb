# Which of several equal elements comes first is not promised, but programs print it.
state = 7
rows = Array.new(60) { |id| [(state = state * 48_271 % 65_521) % 6, id] }
p rows.sort { |a, b| a[0] <=> b[0] }.map(&:last)
p rows.sort_by(&:first).map(&:last)
p rows.sort_by { -_1[0].to_f }.map(&:last)
p rows.sort_by { _1[0].to_s }.map(&:last)
p rows.max_by(4, &:first), rows.min_by(7, &:first), rows.max_by(&:first), rows.minmax_by(&:first), rows.min(2), rows.minmax
p [3, 2**70, 1.5, -1, 2r].sort, %i[b ab a].sort, %w[b é a].max, [].min, (1..40).map { _1 * 2**40 % 97 }.sort

[3, 1, 2].sort { |a, b| puts "#{a} <=> #{b}"; a <=> b }
fiber = Fiber.new { [3, 1, 2].sort { |a, b| Fiber.yield; b <=> a } }
sorted = fiber.resume until sorted
p sorted

[-> { [1, "a"].sort }, -> { [1, nil].max }, -> { [1, 2].sort { nil } }, -> { [1].min(-1) }].each do |attempt|
  attempt.call
rescue ArgumentError => e
  puts e.message
end
