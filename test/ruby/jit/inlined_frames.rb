# Whatever looks at the stack must find the frames and variables that inlining left out.
class Order
  def initialize(count)
    @share = 100 / count
  end
end

def each_count(counts) = counts.each { |count| yield count }
def place(counts) = each_count(counts) { |count| 1.times { Order.new(count) } }

1000.times { place([1, 2]) }
begin
  place([1, 0])
rescue ZeroDivisionError => error
  puts error.backtrace_locations.map { "#{it.lineno} #{it.label}" }
end

def who = caller_locations(1, 3).map(&:label)
def ask(loud) = [1].map { loud && who }
1000.times { ask(false) }
p ask(true)

def peek(&block) = block.binding
def scaled(factor, look, *extras, offset: 0.25)
  total = 0.5
  seen = nil
  3.times do |i|
    total += i * factor + offset
    seen = peek {} if look && i == 1
    seen.local_variable_set(:total, 100.0) if look && i == 1
  end
  look ? [total, seen.local_variables, seen.local_variable_get(:extras)] : total
end
1000.times { scaled(1.5, false, :a) }
p scaled(1.5, true, :a, :b)

def keep(flag, &block) = flag ? block : block.call
def counter(flag)
  count = 0
  result = keep(flag) { count += 1 }
  count += 10
  result
end
1000.times { counter(false) }
kept = counter(true)
p kept.call, kept.call

def same_list(flag, *list)
  other = list
  list << 1 if flag
  [other.size, other.equal?(list)]
end
1000.times { same_list(false, 1) }
p same_list(true, 1)

def word_in(text, look)
  [1].each { text =~ /(\w+)/ }
  look ? eval("$1") : $1
end
1000.times { word_in("a b", false) }
p word_in("cd e", true), word_in("fg", false)
