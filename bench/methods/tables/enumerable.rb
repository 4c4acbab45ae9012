module Inputs
  def bag(n) = Bag.new(numbers(n))
  def range(n) = 1..n
  def versions(n) = numbers(n).map { |number| Version.new(number) }
  def endless = (1..).each
  def point = Point.new(1, 2)
  def same_point = point
  def size = Size.new(3, 4)
  def same_size = size
end

class Bag
  include Enumerable

  def initialize(items) = @items = items
  def each(&) = @items.each(&)
end

class Version
  include Comparable
  attr_reader :number

  def initialize(number) = @number = number
  def <=>(other) = number <=> other.number
end

Point = Struct.new(:x, :y)
Size = Data.define(:width, :height)
__END__
Enumerable#chunk             numbers.chunk(&:even?).to_a
Enumerable#chunk_while       numbers.chunk_while { |a, b| a < b }.to_a
Enumerable#each_cons         numbers.each_cons(2).count { |a, b| a < b }
Enumerable#each_slice        numbers.each_slice(3).map(&:first)
Enumerable#each_with_index   total = 0; numbers.each_with_index { |x, i| total += x * i }; total
Enumerable#each_with_object  numbers.each_with_object([]) { |x, list| list << x }
Enumerable#filter_map        numbers.filter_map { |x| x * 2 if x.odd? }
Enumerable#find              numbers.find { |x| x < 0 }
Enumerable#first             bag.first(2)
Enumerable#flat_map          numbers.flat_map { |x| [x, x] }
Enumerable#grep              numbers.grep(1..n)
Enumerable#group_by          numbers.group_by { |x| x % 10 }
Enumerable#include?          bag.include?(-1)
Enumerable#inject            numbers.inject(0) { |sum, x| sum + x }
Enumerable#inject Symbol     numbers.inject(:+)
Enumerable#map               bag.map { |x| x + 1 }
Enumerable#max_by(n)         numbers.max_by(3) { |x| -x }
Enumerable#min               bag.min
Enumerable#min_by            floats.min_by { |x| -x }
Enumerable#minmax_by         words.minmax_by(&:size)
Enumerable#partition         numbers.partition(&:even?)
Enumerable#select            bag.select(&:even?)
Enumerable#slice_when        numbers.slice_when { |a, b| a > b }.to_a
Enumerable#sort_by           numbers.sort_by { |x| -x }
Enumerable#sort_by Float     floats.sort_by { |x| -x }
Enumerable#sort_by String    words.sort_by { |word| word }
Enumerable#sort_by Array     words.sort_by { |word| [-word.size, word] }
Enumerable#sum               bag.sum
Enumerable#tally             words.tally
Enumerable#to_a              bag.to_a
Enumerable#to_set            words.to_set
Enumerable#zip               bag.zip(numbers)
Enumerator#with_index        numbers.map.with_index { |x, i| x + i }
Enumerator#with_index(1)     total = 0; numbers.each.with_index(1) { |x, i| total += x * i }; total
Enumerator#map               numbers.each_with_index.map { |x, i| x + i }
Enumerator#next              endless.next
Enumerator#next fresh        cursor = numbers.each; total = 0; loop { total += cursor.next }; total
Enumerator.new               Enumerator.new { |out| numbers.each { |x| out << x } }.to_a
Enumerator.produce           Enumerator.produce(1) { |x| x + 2 }.take(n)
Lazy#map and select          (1..).lazy.map { |x| x * 3 }.select(&:even?).first(n)
Lazy#take_while              numbers.lazy.take_while { |x| x >= 0 }.to_a
Range#cover?                 range.cover?(3)
Range#===                    (0.5..n) === 3
Range#each                   total = 0; (1..n).each { |x| total += x }; total
Range#include? String        ("a".."z").include?("m")
Range#map                    (0...n).map { |x| x * 2 }
Range#reverse_each           total = 0; range.reverse_each { |x| total += x }; total
Range#size                   range.size
Range#step                   total = 0; range.step(2) { |x| total += x }; total
Range#step to_a              range.step(2).to_a
Range#sum                    range.sum
Range#to_a                   range.to_a
Range#to_a String            ("a".."z").to_a
Comparable#<                 versions.count { |version| version < versions[0] }
Comparable#clamp             versions[0].clamp(versions[1], versions[1]).number
Comparable max               versions.max.number
Comparable sort              versions.sort.size
Struct.new                   Struct.new(:a, :b)
Struct#initialize            Point.new(1, 2)
Struct#initialize keywords   Point.new(x: 1, y: 2)
Struct reader and writer     point.x = point.y
Struct#==                    point == same_point
Struct#[]                    point[:y]
Struct#dup                   point.dup
Struct#hash                  point.hash # varies
Struct#inspect               point.inspect
Struct#to_a                  point.to_a
Struct#to_h                  point.to_h
Data#initialize              Size.new(1, 2)
Data#initialize keywords     Size.new(width: 1, height: 2)
Data#==                      size == same_size
Data#to_h                    size.to_h
Data#with                    size.with(width: 9)
Data pattern                 size in Size[width: 3, height: Integer]
