# Endless recursion, deep nesting, huge sizes and damaged data each raise an error that can be rescued.
# Each line of the expected output comes from a run of CRuby with that case as its argument, and a small VM stack.
require "json"

DEEP, ALSO_DEEP = Array.new(2) { 120_000.times.reduce([]) { |inner, _| [inner] } }

def forever = forever
def forever_in_block = [1].each { forever_in_block }

class Endless
  def inspect = [Endless.new].inspect
  def to_s = "#{Endless.new}"
  def hash = [Endless.new].hash
  def ==(other) = [Endless.new] == [Endless.new]
  def <=>(other) = [Endless.new, Endless.new].sort
  def marshal_dump = [Endless.new]
  def to_json(*) = [Endless.new].to_json
end

class Missing
  def method_missing(name) = send(:"#{name}")
end

class Recreating
  def initialize = Recreating.new
end

CASES = {
  "method" => -> { forever },
  "block" => -> { forever_in_block },
  "lambda" => -> { (again = -> { again.call }).call },
  "new" => -> { Recreating.new },
  "method_missing" => -> { Missing.new.absent },
  "inspect" => -> { Endless.new.inspect },
  "to_s" => -> { Endless.new.to_s },
  "hash" => -> { Endless.new.hash },
  "==" => -> { Endless.new == 1 },
  "sort" => -> { Endless.new <=> 1 },
  "marshal_dump" => -> { Marshal.dump(Endless.new) },
  "to_json" => -> { Endless.new.to_json },
  "in a fiber" => -> { Fiber.new { forever }.resume },
  "deep inspect" => -> { DEEP.inspect },
  "deep hash" => -> { DEEP.hash },
  "deep ==" => -> { DEEP == ALSO_DEEP },
  "deep flatten" => -> { DEEP.flatten },
  "recursive flatten" => -> { [].tap { it << it }.flatten },
  "deep dump" => -> { Marshal.dump(DEEP) },
  "deep load" => -> { Marshal.load("\x04\b#{"[\x06" * 120_000}0") },
  "deep generate" => -> { JSON.generate(DEEP, max_nesting: false) },
  "deep parse" => -> { JSON.parse("[" * 120_000) },
  "deep regexp" => -> { Regexp.new("(" * 100_000 + ")" * 100_000) },
  "String#*" => -> { "x" * 2**50 },
  "String#* overflow" => -> { "xx" * 2**62 },
  "Array.new" => -> { Array.new(2**50) },
  "Array.new overflow" => -> { Array.new(2**62) },
  "Array#*" => -> { [0] * 2**50 },
  "Array#[]=" => -> { [][2**50] = 1 },
  "Array#fill" => -> { [].fill(0, 0, 2**50) },
  "Array#insert" => -> { [].insert(2**50, 1) },
  "power" => -> { 2**(2**40) },
  "shift" => -> { 1 << 2**80 },
  "ljust" => -> { "".ljust(2**50) },
  "format" => -> { format("%#{2**40}d", 1) },
  "truncated dump" => -> { Marshal.load(Marshal.dump([1, "two"])[0..-4]) },
  "dump with a bad link" => -> { Marshal.load("\x04\b@\x09") },
  "dump of a long String" => -> { Marshal.load("\x04\b\"\x04\xFF\xFF\xFF\x3F") },
  "invalid match" => -> { "\xFF" =~ /x/ },
  "invalid Symbol" => -> { "\xFF".to_sym },
  "invalid conversion" => -> { "\xFF".encode("UTF-16LE") },
  "invalid source" => -> { eval("\xFF = 1") }
}

CASES.each do |name, action|
  next unless ARGV.empty? || ARGV.include?(name)
  action.call
  puts "#{name}: no error"
rescue Exception => error
  puts "#{name}: #{error.class}"
end
