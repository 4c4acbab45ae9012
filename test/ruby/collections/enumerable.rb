class Rows
  include Enumerable

  def each
    yield 1, :a
    yield 2
    yield
    yield [3, :c]
  end
end

rows = Rows.new
p rows.to_a, rows.map { |first| first }, rows.select { |item| item }, rows.each_with_index.to_a, rows.first(2), rows.count(nil)
p rows.flat_map { |*values| values }, rows.zip(1..2), rows.each_slice(3).to_a, rows.each_cons(3).to_a, rows.compact

n = 1..8
p n.inject(:*), n.inject(2) { _1 + _2 }, n.group_by { _1 % 3 }, n.partition(&:even?), n.map { _1 % 3 }.tally, n.filter_map { _1 * 2 if _1 > 6 }
p n.chunk { _1 / 3 }.to_a, n.slice_when { _2 % 3 == 0 }.to_a, n.chunk_while { _2 < 7 }.to_a, n.slice_before(4).to_a, n.slice_after(&:even?).to_a
p n.each_with_object([]) { _2.unshift(_1) }, n.cycle.first(10), n.cycle(2).size, n.each_slice(3).size, n.find_index(3), n.uniq { _1 % 2 }
p n.all?(Integer), n.none?(9), n.one? { _1 > 7 }, n.take_while { _1 < 3 }, n.drop_while { _1 < 7 }, n.grep_v(2..7), n.to_h { [_1 % 2, _1] }
p %w[ab cd].grep(/(.)d/) { $1 }
