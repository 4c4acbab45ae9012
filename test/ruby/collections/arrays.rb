def error
  yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

a = (0..9).to_a
p a[-1], a[10], a[10, 1], a[11, 1], a[2..-7], a[..2], a[8..], a[(1..).step(3)], a[(8..2).step(-2)]
p a.values_at(0, -1, 8..11), a.first(2), a.last(2), a.fetch(20) { _1 * 2 }, a.rotate(-3), [[1, [2, 3]]].dig(0, 1, 1)
a[12] = :far
a[1, 8] = []
a[0..0] = [:x, :y]
p a, a.insert(-2, 1, 2), a.slice!(1, 2), a.compact!, a.delete(9), a.fill(3..5) { _1 * _1 }, a.pop(2), a.shift(2), a.unshift(7, 8)
error { a[-20] = 1 }
error { a.fetch(20) }
error { a.first(-1) }
error { a[(-20..).step(2)] }
error { [1].freeze << 2 }
error { Array.new(2**62) }
error { [[1], [1, 2]].transpose }
error { [[1, 2], [3]].to_h }

p [1, 2, 2, 3] - [2], [1, 2, 2, 3] & [3, 2], [1, 1.0] | [1, "a"], [[1], [1], ["a"], ["a"]].uniq, %w[a B b].uniq(&:downcase)
p [1, [2, [3, [4]]]].flatten, [1, [2, [3, [4]]]].flatten(1), [1, [nil, :b, ["c"]], 2.5].join("-"), [1, 2] * 2, [1, 2] * ","
p [1, 2].zip([3], 5..), [1, 2].product([3, 4]), [1, 2] <=> [1, 3], [1] <=> ["a"], [1, 2] == [1.0, 2], [1].eql?([1.0])
p [1, 2, 3].combination(2).to_a, [1, 2, 3].permutation(2).to_a, [1, 2].repeated_combination(2).to_a
p [1, 2].repeated_permutation(2).to_a, Array.new(30).permutation.size, [1, 4, 7, 9].bsearch { _1 >= 5 }
p [0.1] * 10 == Array.new(10, 0.1), ([0.1] * 10).sum, [1, 2r, 0.5].sum, [2**53, 1].sum, %w[a b].sum(""), [1, 2].sum { _1 * 0.5 }

cycle = [1]
cycle << cycle
p cycle, cycle == [1, cycle], cycle.hash == [1, cycle].hash
error { cycle.flatten }
error { cycle.join }

growing = [1, 2]
growing.each { growing << _1 + 2 if _1 < 5 }
p growing
error { growing.reject! { _1 == 4 ? raise("stop") : _1.odd? } }
p growing
