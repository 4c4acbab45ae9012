# What compiled code inlines or shares must behave as the plain calls do, also once it is hot.
def settled(label)
  results = Array.new(300) { yield it }
  puts "#{label}: #{results.first.inspect} #{results.last.inspect} #{results.uniq.size}"
end

def failure
  yield
rescue StandardError => error
  [error.class, error.message, error.backtrace_locations.map(&:label).grep_v(/block|Object|main|Array(#init|.new)/)]
end

settled("chain") { |n| [1, 2, 3].each_with_index.map { |x, i| x * i + n } }
settled("chain with break") { |n| (1..9).each_cons(2).with_index { |(a, b), i| break [a, b] if i == n % 4 } }
settled("chain of other receivers") { |n| (n < 280 ? [4, 5] : { a: 1 }).each.with_index(1).to_a }
settled("chain that raises") { |n| failure { 3.times.map { |i| n == 299 ? raise("at #{i}") : i } } }

settled("enumerator initialized again") do |n|
  enumerator = [1, 2].each_slice(1)
  enumerator.send(:initialize_copy, "ab".each_char) if n > 290
  enumerator.map { it }
end

Record = Struct.new(:a, :b, :c)
Named = Struct.new(:a, :b, keyword_init: true)
Wide = Struct.new(*:a..:t)
settled("struct") { |n| [Record.new(n), Record.new(c: n, a: 1.5), Record.new({ a: n }), Named.new(b: n), Wide.new(*1..19).to_a.last(3)] }
settled("struct refused") { |n| [failure { Record.new(1, 2, 3, n) }, failure { Named.new(n) }, failure { Record.new(d: n) }].map { it[0, 2] } }
settled("frozen struct") { |n| failure { Record.new(n).freeze.send(:initialize, 1) }[0] }

def literal(key, value) = { "id" => value, key => 2, 3 => value }
settled("literal") { |n| literal([:a, :a, "id", 3, 1.0, +"s"][n % 6], n % 2).tap { it.delete(3) if n.odd? } }
settled("static literal") { |n| { "a" => 1, 2 => :b }.tap { it[n % 2 + 2] = n % 3 } }

settled("sort") { |n| Array.new(n % 9) { [it * 7 % 4, it] }.sort { |a, b| b[0] <=> a[0] } }
settled("sort by other signs") { |n| [3, 1, 2].sort { |a, b| n < 290 ? a - b : (b - a) * 0.5 } }
settled("sort that fails") { |n| failure { [3, n == 299 ? "x" : 1, 2].sort! } }
settled("map while resizing") { |n| (list = [1, 2, 3]).map { |x| n.even? ? list.pop : list.size < 5 && list.push(x).size } }
settled("lazy") { |n| { a: 1, b: 2 }.each_with_index.lazy.map { |pair, i| [pair, i] }.flat_map { it }.map { |x| x }.reject { it == n % 2 }.first(3) }
