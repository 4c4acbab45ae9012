# Bit operations agree on both sides of 32, 53 and 64 bits, whichever sizes a place has seen before.
def around(*widths) = widths.flat_map { |width| [2**width - 1, 2**width, 2**width + 5, 2**width / 3] }

GROUPS = [around(3, 30), around(31, 32, 45), around(52).take(1) << 2**53 - 1, around(53, 60, 63), around(64, 90)]
COUNTS = [0, 1, 11, 21, 31, 32, 33, 52, 53, 63, 64, 65, 200]
SHIFTS = ["a << b", "a >> b", "a[b]", "(a >> b) & 1", "(1 << b) | a", "a & ~(1 << b)", "a >> -b"]
PAIRS = ["a & b", "a | b", "a ^ b", "a & ~b", "~a", "a & -a", "(a ^ b) & 255", "a & 0xFFFF_FFFF", "a * b % 1000",
         "a * b % 1_000_000_000_039", "(a * b + a) % (b.abs + 1)", "a.pow(b.abs, 2**50 - 27)", "a / (b | 1)",
         "(a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a > 5 ? 4 : 0) + (a >= b ? 8 : 0)", "[a, b].min",
         "(a * b) & (2**48 - 1)", "((a << 7) ^ (b >> 35)) & (2**64 - 1)", "a.bit_length + { a + 1 => 1 }[1 + a]"]

(SHIFTS + PAIRS).each do |source|
  digests = GROUPS.each_index.map do |last|
    operation = eval("->(a, b) { #{source} } # #{last}")
    naturals = GROUPS[last] + GROUPS[last - 1].take(last)
    [naturals, naturals.map(&:-@), naturals + naturals.map(&:-@)].sum do |values|
      results = values.product(SHIFTS.include?(source) ? COUNTS : values).map { |a, b| operation.(a, b) }
      raise source unless results.all? { |result| result.eql?(Integer(result.to_s)) }
      results.inject(0) { |digest, result| (digest * 31 + result) % 999_983 }
    end
  end
  puts "#{source}: #{digests}"
end
