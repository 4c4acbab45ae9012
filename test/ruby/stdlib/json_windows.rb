# Tokens that lie across the ends of the parts in which a document is read and written.
require "json"
require "zlib"

TOKENS = [
  '"plain text"', '"tab\\tquote\\"\\u00e9\\ud83d\\ude00 end"', '"déjà vu"', "-12345.6789", "123456789012345678901234567890",
  "1.5e-7", "0.#{"0" * 80}1", "true", "false", "null", "/* note */ 7", %({"id":1,"name" : "x","list":[1,2,3,4,5]}), "[ \n    ]"
].freeze

TOKENS.each do |token|
  results = (16_384 - 90..16_386).step(token.size > 40 ? 7 : 3).map { |start| JSON.parse("[#{" " * start}#{token},#{token}]") }
  p results.uniq
end

long = "caf\u00e9 \"quoted\" \\ \n\u0001" * 9000
p JSON.parse(JSON.generate([long, "x" * 70_000, { long => 1 }])) == [long, "x" * 70_000, { long => 1 }]
p JSON.parse("9" * 20_000).digits.size
["[#{" " * 16_380}\"abc", "[#{"1," * 9000}\"a\\q\"]", "[#{"1," * 9000}tru]", "[#{"1," * 9000}1.]", "[1e]", "[01]", "[-]"].each do |text|
  JSON.parse(text)
rescue JSON::ParserError => error
  puts error.message
end

# Callbacks may use JSON themselves.
records = Array.new(350) { |id| { "id" => id, "name" => "record #{id}\n", "tags" => ["a"] * (id % 7) } }
p JSON.parse(JSON.generate(records), on_load: ->(value) { JSON.generate([JSON.parse("[1]"), "z" * 300]) && value }) == records

Point = Struct.new(:x, :y) do
  def to_json(*args) = { x:, y: [y, :z] }.to_json(*args)
end
mixed = records.map { |record| record.merge("at" => [Point.new(record["id"], Point.new(1, 2))], 1.5 => nil, "last" => true) }
p Zlib.crc32(JSON.generate(mixed)), Zlib.crc32(JSON.pretty_generate(mixed))
p Zlib.crc32(JSON.generate(mixed, indent: "\t", space_before: " ", object_nl: "\r\n"))

# Deeper than the recursion goes.
deep = (1..450).inject([Point.new(0, 0)]) { |inner, level| level.odd? ? { "k" => inner, "n" => level } : [inner, level] }
text = JSON.pretty_generate(deep, max_nesting: false)
p Zlib.crc32(text), JSON.generate(JSON.parse(text, max_nesting: false), max_nesting: false) == JSON.generate(deep, max_nesting: false)

# Objects that start alike and differ in size, and one that is then changed.
shapes = JSON.parse(JSON.generate([12, 1, 20, 2, 3, 70, 5].flat_map { |size| [(1..size).to_h { ["k#{it}", it] }] * 25 }))
p shapes.map(&:size).uniq, shapes.map { it.merge!("new" => 0).values.sum }.uniq
p JSON.parse('[{"a":1,"b":2},{"a":1,"b":2},{"a":1,"a":3}]', allow_duplicate_key: true)

numbers = [0, 9, 10, 9999, 10_000, 10_001, 99_999_999, 100_000_000, 2**31 - 1, 2**31, 0.1, 1.0, 0.00000001, 0.0001, 0.00001234,
           10.5, 1234.00005, 9_999_999.99999999, 12_345_678.1234, 12_345_678.12345, 999_999_999.5, 1e9, 1.0 / 3]
puts JSON.generate(numbers + numbers.map(&:-@))
p JSON.parse(JSON.generate(numbers + numbers.map(&:-@))).eql?(numbers + numbers.map(&:-@))
