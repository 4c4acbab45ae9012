# Random values must dump to CRuby's bytes and load back. Damaged dumps may be refused, but only with Ruby's own errors.
COUNT = Integer(ARGV[0] || 40)
RANDOM = Random.new(7)
Pair = Struct.new(:left, :right)

def leaf
  case RANDOM.rand(9)
  when 0 then [nil, true, false][RANDOM.rand(3)]
  when 1 then RANDOM.rand(-2**RANDOM.rand(80)..2**40)
  when 2 then (RANDOM.rand * 10**RANDOM.rand(-8..24)).round(RANDOM.rand(1..9))
  when 3 then RANDOM.bytes(RANDOM.rand(4))
  when 4 then "é#{RANDOM.rand(9)}".encode(%w[UTF-8 ISO-8859-1 UTF-16LE][RANDOM.rand(3)])
  when 5 then %i[a b é][RANDOM.rand(3)]
  when 6 then Rational(RANDOM.rand(99), 7)
  when 7 then Time.at(RANDOM.rand(2**33), in: 3600)
  else Regexp.new("a{#{RANDOM.rand(5)}}", RANDOM.rand(8))
  end
end

def value(depth, seen)
  return seen[RANDOM.rand(seen.size)] if !seen.empty? && RANDOM.rand(8) == 0
  made = case depth == 0 ? 4 : RANDOM.rand(5)
         when 0 then Array.new(RANDOM.rand(5)) { value(depth - 1, seen) }
         when 1 then Array.new(RANDOM.rand(4)) { [leaf, value(depth - 1, seen)] }.to_h
         when 2 then Pair.new(value(depth - 1, seen), value(depth - 1, seen))
         when 3 then RANDOM.rand(9)..RANDOM.rand(9)
         else leaf
         end
  made.tap { seen << made }
end

refusals = [ArgumentError, TypeError, NameError, RangeError, EncodingError, RegexpError, FrozenError, ZeroDivisionError, IndexError]
COUNT.times do
  original = [value(3, []), value(2, [])]
  dump = Marshal.dump(original)
  puts "#{dump.size} #{dump.sum} #{Marshal.load(dump) == original}"
  10.times do
    damaged = dump.dup
    damaged.setbyte(RANDOM.rand(2...dump.size), RANDOM.rand(2) == 0 ? dump.getbyte(RANDOM.rand(dump.size)) : RANDOM.rand(5..250))
    Marshal.load(damaged)
  rescue *refusals
    next
  rescue Exception => error
    puts "#{damaged.inspect}: #{error.class} #{error.message}"
  end
end
