set = Set[1, 2, 3]
p set, set.add?(1), set << [4], set.include?([4]), set.delete([4]), set | [5], set & [3, 2], set - [1], set ^ [3, 4]
p set <= Set[1, 2, 3, 4], set <=> Set[1], set.disjoint?([7]), set == Set[3, 2, 1], { set => 1 }[Set[3, 1, 2]]
p Set.new(1..4) { _1 / 2 }, (1..5).to_set.classify(&:odd?), Set[1, 2, 4, 5, 9].divide { |a, b| (a - b).abs == 1 }
p Set[1, Set[2, Set[3]]].flatten, set.dup.map! { _1 * 2 }, set.dup.select!(&:odd?), set.join("-"), set.sum

[-> { set.each { set << 9 } }, -> { set.freeze << 1 }, -> { Set.new(1) }, -> { set <= [1] }].each do |attempt|
  attempt.call
rescue => e
  puts "#{e.class}: #{e.message}"
end
