# Measures numeric loops over nested Arrays: edit distance, a knapsack, a sieve, the game of life and a matrix product.
SCALE = (ARGV[0] || 1).to_f
ROUNDS = (22 * SCALE).ceil

def edit_distance(a, b)
  previous = (0..b.size).to_a
  a.each_with_index do |x, i|
    current = [i + 1]
    b.each_with_index { |y, j| current << [previous[j + 1] + 1, current[j] + 1, previous[j] + (x == y ? 0 : 1)].min }
    previous = current
  end
  previous.last
end

def knapsack(items, room)
  best = Array.new(room + 1, 0)
  items.each { |weight, value| room.downto(weight) { |w| best[w] = [best[w], best[w - weight] + value].max } }
  best[room]
end

def primes_below(limit)
  sieve = Array.new(limit, true)
  (2..Integer.sqrt(limit)).each { |i| (i * i).step(limit - 1, i) { |j| sieve[j] = false } if sieve[i] }
  (2...limit).count { |i| sieve[i] }
end

def next_generation(board)
  size = board.size
  board.each_with_index.map do |row, y|
    row.map.with_index do |cell, x|
      around = 0
      for dy in -1..1
        for dx in -1..1
          around += board[(y + dy) % size][(x + dx) % size] unless dx.zero? && dy.zero?
        end
      end
      around == 3 || (around == 2 && cell == 1) ? 1 : 0
    end
  end
end

def product(left, right)
  columns = right.transpose
  left.map { |row| columns.map { |column| row.each_index.sum { |k| row[k] * column[k] } } }
end

checksum = 0
ROUNDS.times do |round|
  words = [3, 5].map { |step| Array.new(400) { |i| (i * step + round) * i % 23 } }
  items = Array.new(80) { |i| [10 + (i * 37 + round) % 90, 1 + i * 53 % 71] }
  board = Array.new(48) { |y| Array.new(48) { |x| (x * x + y * 7 + round) % 3 == 0 ? 1 : 0 } }
  6.times { board = next_generation(board) }
  matrix = Array.new(50) { |y| Array.new(50) { |x| (x - y + round) / 8.0 } }
  parts = [edit_distance(*words), knapsack(items, 2000), primes_below(100_000 + round), board.sum(&:sum)]
  parts << product(matrix, matrix).flatten.sum.to_i
  parts.each { |part| checksum = (checksum * 31 + part) % 1_000_000_007 }
end
puts "checksum #{checksum}"
