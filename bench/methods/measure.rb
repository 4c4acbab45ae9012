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

# Half of the time warms up. The fastest of the batches that fill the other half counts.
def nanoseconds(runner, values, seconds)
  batch = seconds / 2 / BATCHES
  count = 1
  spent = 0.0
  # YJIT compiles a method only once it has been called often.
  40.times { runner.run(0, *values) }
  while spent < seconds / 2
    spent += taken = cpu_seconds { runner.run(count, *values) }
    count = (count * (batch / (taken + 1e-7)).clamp(0.1, 4)).ceil
  end
  times = Array.new(taken > seconds ? 1 : BATCHES) { cpu_seconds { runner.run(count, *values) } }
  times.min / count * 1e9
end

table, milliseconds, *labels = ARGV
load table
$stdout.sync = true
File.read(table).split("\n__END__\n").last.each_line(chomp: true) do |line|
  label, expression = line.split(/ {2,}/, 2)
  next unless labels.include?(label)
  names = expression.scan(/(?<![.:@\w\\])[a-z_]\w*|(?<=\.\.)[a-z_]\w*/).map(&:to_sym)
  inputs = Inputs.instance_methods.sort & names
  sized = inputs.select { |name| Inputs.method(name).arity == 1 }
  runner = compile(expression, inputs)
  (sized.empty? ? [nil] : SIZES).each do |size|
    values = inputs.map { |name| sized.include?(name) ? Inputs.send(name, size) : Inputs.send(name) }
    value = runner.run(1, *values)
    checksum = value.inspect.gsub(/0x\h+/, "").sum(32) unless expression.end_with?("# varies")
    puts [label, size, nanoseconds(runner, values, milliseconds.to_f / 1000), checksum].join("\t")
  end
end
