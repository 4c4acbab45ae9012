# Jumps out of inlined blocks, and loops that are entered halfway.
def guarded(log)
  yield
ensure
  log << :ensure
end

def search(rows, wanted, log)
  rows.each do |row|
    found = row.each { |cell| break cell if cell == wanted }
    return found unless found.equal?(row)
    guarded(log) { return :negative if row.first < 0 }
  end
  :none
end

def retried(failures)
  tries = 0
  begin
    3.times { |i| raise IOError if i == 1 && (tries += 1) <= failures }
    tries
  rescue IOError
    retry
  end
end

def triangle(size)
  total = 0
  row = 0
  while row < size
    row += 1
    next if row % 7 == 0
    column = 0
    begin
      total += Fiber.yield(column) if column == 3 && row.odd?
      total += column
    end while (column += 1) < row
  end
  total
end

def defaults(a, b = a + 1, *rest, c, d: b * 2, **more) = [a, b, rest, c, d, more]
def pairs(list) = list.map { |a, (b, c), d = 4| [a, b, c, d] }

results = Hash.new(0)
1500.times do |n|
  log = []
  results[[search([[1, 2], [n % 3 - 1, 4], [5]], n % 7, log), log.size]] += 1
  results[retried(n % 3)] += 1
  results[->(x) { [1, 2].each { |y| return y if y > x }; 0 }.call(n % 3)] += 1
  results[defaults(1, 2)] += 1
  results[defaults(*[1, 2, 3, 4].first(2 + n % 3), d: n % 2, e: 1)] += 1
  results[pairs(n < 1400 ? [[1, [2, 3]]] : [1, [1], [1, 2, 3]])] += 1
end
results.each { p it }

fiber = Fiber.new { triangle(1500) }
last = fiber.resume
last = fiber.resume(2) while fiber.alive?
p last
