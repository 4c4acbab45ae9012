# Operators that were compiled for small numbers must stay exact when they meet large ones.
OPERATORS = %w[+ - * / % & | ^ < <= == != >]
EDGES = [0, 1, -1, 7, -7, 2**31 - 1, 2**31, -2**31, -2**31 - 1, 2**32 - 1, 2**32, 2**53 - 1, 2**53, 1 - 2**53, -2**53, 2**64, -2**64]
EXPRESSIONS = OPERATORS.map { "a #{it} b" } + [
  "a * b & 0xffffffff", "(a * b + a) & 0xffffffffffffffff", "(a << 13) & 0xffffffff", "(a ^ b) >> 3", "a >> 40", "a << 22",
  "(a * 31 + b) % 1_000_000_007", "a % 16", "a / 3", "a >> (b & 63)", "a << (b & 31)", "-a", "a.abs", "a.even?", "[a, b].max",
  "(a - b) & 255", "a * b & 0xffffffffff", "a * 0.5 + b", "(a * 0.5).floor", "a * b * a % 97",
  "(a * b + 12345) % 2147483648", "(a * b + a) % 2147483647", "a * b % (b.abs % 1000003 + 1)", "a * 4194301 % 2147483629", "a ** 2",
]

EXPRESSIONS.each do |expression|
  digests = [[3, 5], [2**31, 2**31 + 5], [2**40, -3], [2**62, 2**63]].map do |warm|
    compute = eval("->(a, b) { #{expression} }")
    250.times { compute.(*warm) }
    results = EDGES.product(EDGES).map { |a, b| compute.(a, b) rescue :error }
    results.inspect.sum(32) + results.inspect.size
  end
  puts "#{expression}: #{digests.uniq.join(" ")}"
end

def drift(start, turns)
  value = start
  last = nil
  turns.times { |i| last = value; value = i == 700 ? value.to_r : value + 0.25 }
  [value, last]
end
300.times { drift(1.0, 3) }
p drift(1, 0), drift(1, 1), drift(-0.0, 701), drift(1.0, 1000)
