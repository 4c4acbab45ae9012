# Feeds seeded noise to each parser of the core library. It must give a value or a Ruby error.
# Arguments: the inputs for each parser, and the seed.
require "json"

ROUNDS = Integer(ARGV.shift || 150)
RANDOM = Random.new(Integer(ARGV.shift || 1))
$VERBOSE = nil

Point = Struct.new(:x, :y)
DUMPS = [
  [1, 2**70, -1.5, :a, :a, "é", "\xFF".b, nil, true], { a: 1..2, "b" => /x/i }, Hash.new(3), Point.new(1, 2), Time.at(1, 5, :nsec).utc,
  Rational(1, 3), Complex(1, 2), Set[1], RuntimeError.new("x"), [String, Kernel], Object.new.extend(Comparable), Random.new(1)
].map { Marshal.dump(it) }
VALUES = [0, -1, 255, 2**64, 1.5, Float::NAN, "", "abc", "\xFF", "é", nil, :a, Rational(1, 3)]

def pick(list) = list[RANDOM.rand(list.size)]
def noise(pieces) = Array.new(RANDOM.rand(1..7)) { pick(pieces) }.join
def values = Array.new(RANDOM.rand(4)) { pick(VALUES) }

def damaged(text)
  text.b.tap do |bytes|
    RANDOM.rand(1..2).times do
      bytes[RANDOM.rand(2...[bytes.size, 3].max), RANDOM.rand(2)] = pick([RANDOM.bytes(1), pick("0TFi[{}oSuUICe:;@/lfcm\"\x00\x06\xFA".b.chars)])
    end
  end
end

PACK = [*"aAZbBhHcCsSiIlLqQjJnNvVdDfFeEgGUwmMuxX@%*!_<># ".chars, "0", "3", "17", "9" * 20]
FORMAT = ["%", "%", "%", *"dxobBXeEfgGaAcsp#+- 0*.$\n".chars, "1", "12", "9" * 20, "<a>", "{a}", "é"]
STRFTIME = ["%", "%", "%", *"YCymBbdejHkIlPpMSLNzZAauwGgVUWsntcDFvxXrRT+EO-_0^#:".chars, "12", "9" * 20]
TIME = %w[2020 - 02 31 T : 23 60 . 5 Z + 09 UTC 99999999999999999999] + [" "]
NUMBER = %w[0 1 9 _ . e - + / i @ x b f r 0x 1e400 é] + [" ", "\0"]
PATTERN = %w[a é . ( ) (?: (?<n> (?= (?<= (?<! (?> (?~ (?i) (?(1) | * + ? {2} {,3} {3,1} - && ^ $] + ["[", "]", "[^", "[:alpha:]"] +
          %w[\\1 \\k<n> \\g<n> \\g<0> \\b \\K \\G \\R \\X \\h \\p{L} \\p{ \\u{ \\xFF \\M- \\c \\]

PARSERS = {
  "Marshal" => [-> { damaged(pick(DUMPS)) }, ->(input) { Marshal.load(input).inspect }],
  "JSON" => [-> { damaged('{"a":[1,-2.5e3,"\u00e9\n",null],"b":{}}') }, ->(input) { JSON.parse(input).inspect }],
  "pack" => [-> { [values, noise(PACK)] }, ->((items, template)) { items.pack(template) }],
  "unpack" => [-> { [RANDOM.bytes(RANDOM.rand(12)), noise(PACK)] }, ->((bytes, template)) { bytes.unpack(template).inspect }],
  "format" => [-> { [noise(FORMAT), values] }, ->((template, items)) { format(template, *items) }],
  "strftime" => [-> { noise(STRFTIME) }, ->(input) { Time.at(1e9).utc.strftime(input) }],
  "Time" => [-> { noise(TIME) }, ->(input) { Time.new(input).inspect }],
  "numbers" => [-> { [pick(%i[Integer Float Rational Complex]), noise(NUMBER)] }, ->((name, text)) { send(name, text) }],
  "undump" => [-> { damaged("é\n\xFF\u{1F600}".dump) }, ->(input) { input.undump }],
  "Regexp" => [-> { noise(PATTERN) }, ->(input) { "aéa\n".gsub(Regexp.new(input), "<\\0>") }]
}

PARSERS.each do |name, (generate, parse)|
  faults = Array.new(ROUNDS) do
    input = generate.call
    $stderr.puts input.inspect if ENV["TRACE"]
    parse.call(input)
    nil
  rescue Exception => error
    "#{input.inspect[0, 100]}\n  #{error.message}" if error.class.name == "Rutile::InternalError"
  end.compact
  puts faults, "#{name}: #{faults.size} faults"
end
