def error
  yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

p (1...4).to_a, ("a".."e").step(2).to_a, (:x..:z).to_a, ("y"..).first(3), (2**64..2**64 + 1).to_a, (1..3).reverse_each.to_a
p (1..10).step(4), (1..10) % 4 == (1..10).step(4), (1.0..2.0).step(0.5).to_a, (10..1).step(-4).to_a, (1..).step(5).first(2)
p 1.step(10, 3).last(2), 1.step(by: 2), (1...10).step(3).size, ("a".."aaa").step("a").to_a
p (1..10**20).sum, (1...10).size, (1..3.5).size, (1..).count, (1...10).max, (1..10).last(2), (5..1).min, (1..4).minmax
p (1..3) === 2.5, ("a".."z").cover?("bb"), ("a".."z").include?("bb"), (1..5).cover?(2...6), (1..3).overlap?(3..), (..1).include?(0)
p (1..).bsearch { _1 * _1 >= 1000 }, (0.0..10).bsearch { _1 >= 2.5 }, (0..100).bsearch { 42 <=> _1 }
p (1..), (nil..nil), ("a"..."b").to_s, (1..2).eql?(1..2.0), Range.new(1, 2).frozen?
error { 1.."a" }
error { (1.0..2).each {} }
error { (1..).to_a }
error { (1...2.5).max }
error { (1..2).step(0) {} }
