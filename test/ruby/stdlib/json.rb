require "json"

def attempt
  p yield
rescue => error
  puts "#{error.class}: #{error.message}"
end

['{"a":[1,-2.5,3e2,true,null],"b":{"a":"\u00e9\ud83d\ude00\n"},"a":0}', "[-0, -0.0, 12345678901234567890, 0.1234567890123456789]",
 "/* c */ [1] // d", '[{"a":1,"b":2},{"a":3},{"ab":4},{"a\"":5}]', "", "[1,]", "[1 2]", '{"a" 1}', "{a:1}", '"abc', '"\u12"', "01", "1.", "NaN",
 "1 2", "[1,\n2,\n x]", "[" * 101].each { |text| attempt { JSON.parse(text) } }
attempt { JSON.parse('{"a":[NaN,"x",],}', symbolize_names: true, allow_nan: true, allow_trailing_comma: true, freeze: true).then { [it, it[:a][1].frozen?] } }
attempt { JSON.parse("[1.50]", decimal_class: Rational) }
attempt { JSON.parse('{"a":1,"a":2}', allow_duplicate_key: false) }
attempt { JSON.parse("[" * 5000 + "]" * 5000, max_nesting: false).flatten }
JSON.load('{"a":[1,"b"]}', proc { p it })

first, second = JSON.parse('[{"a":1,"b":2},{"a":3,"b":4}]')
first.delete("a")
second["c"] = 5
p first, second, JSON.parse('{"a":6,"b":7}')

Point = Struct.new(:x) { def to_json(*args) = { x: [x] }.to_json(*args) }
document = { "s" => "é\"\\\t\x01/", sym: :value, 1 => nil, "é" => [[], {}, Point.new(2**70), Class.new(Array).new([1])] }
puts JSON.generate(document), JSON.pretty_generate(document), JSON.generate("é/😀", ascii_only: true, script_safe: true)
puts [0.1, -1.5, 100.0, 1e15, 123456.789012, 1.0 / 3, 1.5e-5, 1e-9, 1.2e-10, -0.0, -2**31, 2**40, 0].to_json
attempt { JSON.generate(Float::NAN) }
attempt { JSON.generate("\xFF") }
attempt { JSON.generate([].tap { it << it }) }
attempt { JSON.generate(Object.new, strict: true) }
attempt { JSON::Coder.new { it.to_a }.dump({ "r" => 1..2 }) }
attempt { JSON::State.new(indent: " ").to_h }
