# usage: measure.rb TABLE MILLISECONDS LABEL...
# Times those lines of a table, and prints its label, size, nanoseconds and a checksum of its value.
#
# A table is Ruby that adds methods to Inputs. After its __END__, each line is a label, two or more spaces and an
# expression. A name in the expression that is a method of Inputs stands for what that gives, and `n` for the size.
# An expression must leave its inputs as large as it found them. One that ends in `# varies` has no checksum.
SIZES = [4, 100, 10_000].freeze
BATCHES = 10
WARMING_RUNS = 20_000

module Inputs
  extend self

  def n(n) = n
  def numbers(n) = Array.new(n) { |i| (i * 7919 + 13) % (n * 3 + 1) }
  def floats(n) = numbers(n).map { |number| number * 0.37 }
  def words(n) = numbers(n).map { |number| "word#{number}" }
  def symbols(n) = words(n).map(&:to_sym)
  def pairs(n) = numbers(n).each_with_index.to_a
end

def cpu_seconds
  started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
  yield
  Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - started
end

def compile(expression, inputs)
  eval(<<~RUBY).new
    Class.new do
      def run(#{[:_count, *inputs].join(", ")})
        while (_count -= 1) >= 0
          _value = (#{expression}
          )
        end
        _value
      end
    end
  RUBY
end

# The best of short batches, which go on until several in a row have been about as fast, or for too long.
def nanoseconds(runner, values, seconds, least_runs)
  # YJIT compiles a method only once it has been called often.
  40.times { runner.run(0, *values) }
  best = Float::INFINITY
  count = 1
  steady = spent = runs = 0
  while (steady < seconds / 2 || runs < least_runs) && spent < seconds * 5 || spent < seconds
    taken = cpu_seconds { runner.run(count, *values) }
    # A batch that was held up by a compiler must not use up the time.
    spent += [taken, seconds / 4].min
    steady = (taken / count).between?(best * 0.9, best * 1.5) ? steady + taken : 0
    runs += count
    best = [best, taken / count].min if taken > seconds / BATCHES / 2
    count = (count * (seconds / BATCHES / (taken + 1e-7)).clamp(0.25, 4)).ceil
  end
  best * 1e9
end

def inputs_of(expression)
  Inputs.instance_methods.sort & expression.scan(/(?<![.:@\w\\])[a-z_]\w*|(?<=\.\.)[a-z_]\w*/).map(&:to_sym)
end

def sized?(input) = Inputs.method(input).arity == 1

table, milliseconds, *labels = ARGV
load File.expand_path(table)
File.read(table).split("\n__END__\n").last.each_line(chomp: true) do |line|
  label, expression = line.split(/ {2,}/, 2)
  next unless labels.include?(label)
  inputs = inputs_of(expression)
  runner = compile(expression, inputs)
  sizes = inputs.any? { |name| sized?(name) } ? SIZES : [nil]
  sizes.each do |size|
    values = inputs.map { |name| sized?(name) ? Inputs.send(name, size) : Inputs.send(name) }
    value = runner.run(1, *values)
    checksum = value.inspect.gsub(/0x\h+/, "").sum(32) unless expression.end_with?("# varies")
    # The first size has to wait for the compilers.
    first = size == sizes.first
    seconds = milliseconds.to_f / (first ? 500 : 1000)
    puts [label, size, nanoseconds(runner, values, seconds, first ? WARMING_RUNS : 0), checksum].join("\t")
  end
end
