# Run once by the build, so that V8's code cache holds what nearly every program needs.
class Greeter
  include Comparable
  attr_reader :name

  def initialize(name, greeting: "Hello")
    @name = name
    @greeting = greeting
  end

  def to_s = "#{@greeting}, #{name}!"
end

counts = { a: 1, "b" => 2.5 }
total = 0
[1, 2, 3].each { |number| total += number * 2 if number > 1 }
total -= 1 while total > 5
first, *rest = %w[x y z].map { |name| Greeter.new(name) }
puts 1, first
p counts, rest.size
begin
  raise ArgumentError, "expected"
rescue => error
  puts error.message
end
