module Inputs
  def table(n) = words(n).zip(numbers(n)).to_h
  def twin(n) = table(n)
  def by_symbol(n) = table(n).transform_keys(&:to_sym)
  def by_number(n) = pairs(n).to_h
  def by_pair(n) = pairs(n).to_h { |pair| [pair, 1] }
  def objects(n) = Array.new(n) { Object.new }
  def keys(n) = numbers(n).map { |number| Key.new(number) }
  def options = { host: "localhost", port: 80, secure: false, nested: { depth: 1 } }
  def set(n) = numbers(n).to_set
  def other_set(n) = numbers(n).to_set { |number| number + n }
  def same_set(n) = set(n)
end

class Key
  attr_reader :id

  def initialize(id) = @id = id
  def hash = id.hash
  def eql?(other) = id == other.id
end
__END__
Hash literal              { id: n, name: :a, size: 3 }
Hash literal String       { "id" => n, "name" => :a, "size" => 3 }
Hash literal splat        { **options, port: 1 }
Hash.new                  Hash.new(0)
Hash.new { }              memo = Hash.new { |hash, key| hash[key] = [] }; numbers.each { |x| memo[x % 7] << x }; memo
Hash#[] Integer           numbers.count { |key| by_number[key] }
Hash#[] Symbol            symbols.count { |key| by_symbol[key] }
Hash#[] String            words.count { |key| table[key] }
Hash#[] Array             pairs.count { |a, b| by_pair[[a, b]] }
Hash#[] absent            numbers.count { |key| table[key] }
Hash#[]= Integer          hash = {}; numbers.each { |key| hash[key] = 1 }; hash
Hash#[]= Float            hash = {}; floats.each { |key| hash[key] = 1 }; hash
Hash#[]= Symbol           hash = {}; symbols.each { |key| hash[key] = 1 }; hash
Hash#[]= String           hash = {}; words.each { |key| hash[key] = 1 }; hash
Hash#[]= Array            hash = {}; pairs.each { |key| hash[key] = 1 }; hash
Hash#[]= Object           hash = {}; objects.each { |key| hash[key] = 1 }; hash.size
Hash#[]= own hash         hash = {}; keys.each { |key| hash[key] = 1 }; hash.size
Hash#compare_by_identity  hash = {}.compare_by_identity; words.each { |key| hash[key] = 1 }; hash.size
Hash#==                   table == twin
Hash#any?                 table.any? { |_key, value| value < 0 }
Hash#compact              table.compact
Hash#count                table.count { |_key, value| value.odd? }
Hash#delete               by_number[13 % (n * 3 + 1)] = by_number.delete(13 % (n * 3 + 1))
Hash#delete_if            table.dup.delete_if { |_key, value| value.odd? }
Hash#dig                  options.dig(:nested, :depth)
Hash#dup                  table.dup
Hash#each                 total = 0; table.each { |_key, value| total += value }; total
Hash#each_with_object     table.each_with_object({}) { |(key, value), hash| hash[value] = key }
Hash#except               options.except(:port)
Hash#fetch                options.fetch(:port) + options.fetch(:absent, 1)
Hash#filter_map           table.filter_map { |key, value| key if value.odd? }
Hash#group_by             table.group_by { |_key, value| value % 3 }
Hash#hash                 table.hash # varies
Hash#inspect              by_symbol.inspect
Hash#invert               table.invert
Hash#key                  table.key(-1)
Hash#key?                 options.key?(:secure)
Hash#keys                 table.keys
Hash#map                  table.map { |_key, value| value }
Hash#max_by               table.max_by { |_key, value| value }
Hash#merge                table.merge(by_symbol)
Hash#merge small          options.merge(port: 1, user: 2)
Hash#merge { }            table.merge(twin) { |_key, a, b| a + b }
Hash#merge!               table.merge!(twin)
Hash#reject               table.reject { |_key, value| value.odd? }
Hash#select               table.select { |_key, value| value.odd? }
Hash#shift                key, value = table.shift; table[key] = value
Hash#slice                options.slice(:host, :port)
Hash#sort_by              table.sort_by { |_key, value| -value }
Hash#sum                  table.sum { |_key, value| value }
Hash#to_a                 table.to_a
Hash#to_h { }             table.to_h { |key, value| [value, key] }
Hash#transform_keys       table.transform_keys(&:to_sym)
Hash#transform_values     table.transform_values { |value| value + 1 }
Hash#value?               table.value?(-1)
Hash#values               table.values
Hash#values_at            options.values_at(:host, :port)
Hash pattern              options in { host: String, port: 1.. }
Set.new                   Set.new(numbers)
Set#<<                    seen = Set.new; words.each { |word| seen << word }; seen
Set#add?                  seen = Set.new; pairs.count { |pair| seen.add?(pair) }
Set#include?              numbers.count { |x| set.include?(x + 1) }
Set#delete                set.add(-1).delete(-1).size
Set#|                     set | other_set
Set#&                     (set & other_set).size
Set#-                     set - other_set
Set#==                    set == same_set
Set#dup                   set.dup
Set#each                  total = 0; set.each { |x| total += x }; total
Set#map                   set.map { |x| x + 1 }
Set#subset?               set.subset?(same_set)
Set#to_a                  set.to_a
