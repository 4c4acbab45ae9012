# Calls core methods with a seeded mix of unsuitable receivers and arguments. Each call must give a value or a Ruby error.
# Arguments: the calls for each method, the seed, and the classes to try. With TRACE set, each call is printed first.
# The expected output is not recorded from CRuby 4.0.6, which some of these calls crash.
CALLS = Integer(ARGV.shift || 1)
RANDOM = Random.new(Integer(ARGV.shift || 1))
$VERBOSE = nil

Point = Struct.new(:x, :y)
Pair = Data.define(:left, :right)

RECEIVERS = {
  String => ['+"héllo wörld"', '+""', '+"a\xFFb"', '"ab".encode("UTF-16LE")', '"\x82\xA0z".dup.force_encoding("Shift_JIS")', '"%s %d".b'],
  Symbol => [":name", ':""', ':"é"'],
  Array => ["[3, 1, 2]", "[]", '[[1, 2], nil, "a"]', "[].tap { it << it }"],
  Hash => ["{ a: 1, 2 => [3] }", "{}", "Hash.new { 1 }.compare_by_identity"],
  Set => ["Set[1, 2]", "Set[]"],
  Range => ["(1..5)", '("a".."e")', "(1.0...2.0)", "(nil..nil)"],
  Integer => ["0", "7", "-3"],
  Float => ["1.5", "-0.0", "Float::NAN", "Float::INFINITY"],
  Rational => ["Rational(-7, 2)", "Rational(0)"],
  Complex => ["Complex(1, 2)", "Complex(0.0, 0)"],
  Numeric => ["Numeric.new"],
  Regexp => ["/(?<a>l+)(x)?/.dup", "//.dup"],
  MatchData => ['/(?<a>l+)(?<b>x)?/.match("hello")'],
  Time => ["Time.at(86_400.5).utc", 'Time.new(2020, 2, 29, 1, 2, 3, "+09:00")'],
  Random => ["Random.new(1)"],
  Point => ["Point.new(1, [2])"],
  Pair => ["Pair.new(1, [2])"],
  Enumerator => ["[1, 2].each", "Enumerator.new { it << 1 }"],
  Enumerator::Lazy => ["[1, 2].lazy"],
  Enumerator::Chain => ["[1].chain([2])"],
  Enumerator::Product => ["Enumerator.product([1], [2])"],
  Enumerator::ArithmeticSequence => ["1.step(5, 2)"],
  Enumerator::Yielder => ["Enumerator::Yielder.new { 1 }"],
  Encoding => ["Encoding::UTF_8"],
  Encoding::Converter => ['Encoding::Converter.new("UTF-8", "ISO-8859-1")'],
  Proc => ["proc { |a, b| a }", "->(a) { a }", ":to_s.to_proc"],
  Method => ["[1].method(:first)"],
  UnboundMethod => ["Array.instance_method(:first)"],
  Binding => ["Object.new.instance_eval { binding }"],
  Module => ["Module.new"],
  Class => ["Class.new", "Object.new.singleton_class"],
  Object => ["Object.new"],
  NilClass => ["nil"],
  Exception => ['RuntimeError.new("x")'],
  NameError => ['NameError.new("x", :y)'],
  NoMethodError => ["NoMethodError.new"],
  KeyError => ["KeyError.new"],
  FrozenError => ["FrozenError.new"],
  StopIteration => ["StopIteration.new"],
  SystemExit => ["SystemExit.new"],
  SystemCallError => ["Errno::ENOENT.new"],
  Encoding::InvalidByteSequenceError => ["Encoding::InvalidByteSequenceError.new"],
  Encoding::UndefinedConversionError => ["Encoding::UndefinedConversionError.new"],
  ObjectSpace::WeakMap => ["ObjectSpace::WeakMap.new"],
  ObjectSpace::WeakKeyMap => ["ObjectSpace::WeakKeyMap.new"],
  Math => [],
  Marshal => [],
  Kernel => []
}

ARGUMENTS = [
  "nil", "nil", "1", "2", "0", '"l"', "[1, 2]", "true", "0", "1", "2", "-1", "-9", "40", "2**40", "-2**40", "2**62", "2**64", "-2**64", "1.5", "Float::NAN", "-Float::INFINITY",
  "Rational(1, 3)", "Complex(1, 1)", '+""', '+"l"', '"a-z"', '+"\xFF"', '"a".encode("UTF-16LE")', '"UTF-8"', '"%"', ":a", ":size",
  "[]", "[1, [2]]", "[[nil, nil]]", "{}", "{ a: 1 }", "(1..2)", "(-9..)", "(..1)", "(0..2**64)", '("a".."b")', "/l/", "Set[1]", "Object.new",
  "BasicObject.new", "Class.new", "Module.new", "proc { 1 }", "Encoding::UTF_16", "Time.at(0)", "Numeric.new", "Liar.new",
  "Regexp.allocate", "Range.allocate", "Time.allocate", "Class.allocate", "Enumerator.allocate", "Random.allocate", "Set.allocate"
]
BLOCKS = ["nil", "nil", "proc { nil }", "proc { |*values| values }", "proc { 1 }", 'proc { "x" }', "proc { shrink(receiver) }"]

# Answers every conversion with the wrong type.
class Liar
  %i[to_int to_str to_ary to_hash to_proc to_sym to_f to_r to_c to_a to_s inspect hash coerce <=> size].each do |name|
    define_method(name) { |*| :wrong }
  end
end

def shrink(receiver) = (receiver.clear if [Array, Hash, String, Set].any? { it === receiver }) && 0

KERNEL_FUNCTIONS = %i[Array Complex Float Hash Integer Rational String format rand caller caller_locations catch throw raise lambda proc]
# These reach outside the process or never end.
LEFT_OUT = %i[display autoload cycle loop produce urandom irb gem pp]
ITERATING = /\A(?:\(-9\.\.\)|\(0\.\.2\*\*64\))\z/
TAKES_RANGE = %i[[] []= slice slice! byteslice bytesplice values_at fill cover? include? === == eql? overlap? clamp rand random_number]

def pick(list) = list[RANDOM.rand(list.size)]

def receiver_for(klass)
  plain = pick(RECEIVERS[klass])
  case RANDOM.rand(8)
  when 0 then "#{klass}.allocate"
  when 1 then "(#{plain}).freeze"
  when 2 then "Class.new(#{klass}).allocate"
  else plain
  end
end

def endless?(klass, name, arguments)
  return true if !TAKES_RANGE.include?(name) && arguments.any?(ITERATING)
  counts = (klass <= Numeric || klass == Range) && %i[upto downto step %].include?(name) || name.start_with?("repeated_")
  counts && (arguments.empty? || arguments.any?(/\*\*|Float|nil|40|\A0|\{|Numeric|Liar|"/))
end

MAKERS = Hash.new { |makers, source| makers[source] = eval("->(receiver = nil) { #{source} }") }

def argument_count(receiver, name)
  arity = Kernel.instance_method(:method).bind_call(receiver, name).arity
  arity < 0 ? pick([0, 1, 1, 1, 2, 2, 3]) : arity
end

def faults_of(klass, name)
  Array.new(CALLS) do
    call = source = yield
    receiver = MAKERS[source].call
    arguments = Array.new(argument_count(receiver, name)) { pick(ARGUMENTS) }
    next if endless?(klass, name, arguments)
    block = pick(BLOCKS)
    call = "receiver = #{source}; receiver.__send__(#{[name.inspect, *arguments, "&#{block}"].join(", ")})"
    $stderr.puts call if ENV["TRACE"]
    result = receiver.__send__(name, *arguments.map { MAKERS[it].call }, &MAKERS[block].call(receiver))
    result.first(1) if Enumerator === result
    [result, receiver].inspect
    nil
  rescue Exception => error
    "#{call}\n  #{error.message}" if error.class.name == "Rutile::InternalError"
  end.compact
end

faults = RECEIVERS.keys.select { ARGV.empty? || ARGV.include?(it.name) }.flat_map do |klass|
  inherited = klass == Object ? [] : Object.instance_methods - %i[inspect to_s hash == eql? <=> dup clone]
  own = RECEIVERS[klass].empty? ? [] : klass.instance_methods - inherited + %i[initialize initialize_copy]
  functions = klass == Kernel ? KERNEL_FUNCTIONS : klass.singleton_methods + (Class === klass ? [:new] : [])
  (own - LEFT_OUT).sort.flat_map { |name| faults_of(klass, name) { receiver_for(klass) } } +
    (functions - LEFT_OUT).sort.flat_map { |name| faults_of(klass, name) { klass.name } }
end
puts faults, "#{faults.size} faults"
