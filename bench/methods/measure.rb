# usage: measure.rb TABLE MILLISECONDS LABEL...
# Times those lines of a table, and prints its label, size, nanoseconds and a checksum of its value.
#
# A table is Ruby that adds methods to Inputs. After its __END__, each line is a label, two or more spaces and an
# expression. A name in the expression that is a method of Inputs stands for what that gives, and `n` for the size.
# An expression must leave its inputs as large as it found them. One that ends in `# varies` has no checksum.
SIZES = [4, 100, 10_000].freeze
BATCHES = 4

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

# Runs for about that long, and gives how many runs fill a batch.
def warm_up(runner, values, seconds, batch)
  count = 1
  # YJIT compiles a method only once it has been called often.
  40.times { runner.run(0, *values) }
  while seconds > 0
    seconds -= taken = cpu_seconds { runner.run(count, *values) }
    count = (count * (batch / (taken + 1e-7)).clamp(0.1, 4)).ceil
  end
  count
end

def inputs_of(expression)
  Inputs.instance_methods.sort & expression.scan(/(?<![.:@\w\\])[a-z_]\w*|(?<=\.\.)[a-z_]\w*/).map(&:to_sym)
end

def sized?(input) = Inputs.method(input).arity == 1

def values_of(inputs, size) = inputs.map { |name| sized?(name) ? Inputs.send(name, size) : Inputs.send(name) }

table, milliseconds, *labels = ARGV
load table
half = milliseconds.to_f / 2000
lines = File.read(table).split("\n__END__\n").last.lines(chomp: true).map { |line| line.split(/ {2,}/, 2) }

# Half of the time goes to warming up every line, which leaves V8's background compiler time to finish.
jobs = lines.select { |label, _| labels.include?(label) }.flat_map do |label, expression|
  inputs = inputs_of(expression)
  runner = compile(expression, inputs)
  sizes = inputs.any? { |name| sized?(name) } ? SIZES : [nil]
  sizes.map do |size|
    values = values_of(inputs, size)
    value = runner.run(1, *values)
    checksum = value.inspect.gsub(/0x\h+/, "").sum(32) unless expression.end_with?("# varies")
    [label, size, runner, inputs, checksum, warm_up(runner, values, half * SIZES.size / sizes.size, half / BATCHES)]
  end
end

# The fastest batch counts.
jobs.each do |label, size, runner, inputs, checksum, count|
  values = values_of(inputs, size)
  seconds = Array.new(BATCHES) { cpu_seconds { runner.run(count, *values) } }.min
  puts [label, size, seconds / count * 1e9, checksum].join("\t")
end
