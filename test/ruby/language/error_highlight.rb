# The line that raised, with carets under the culprit, and suggestions after it.
def show
  yield
rescue NameError, TypeError, ArgumentError => error
  puts error.detailed_message(highlight: false).gsub(__FILE__, "FILE"), "--"
end

def pair(left, right:) = [left, right]
def self.single(value) = value
module Outer; Inner = Module.new; end
Point = Struct.new(:x)

show { [1].first.first.first }
show { [[1]].first.first.first }
show { 1 + nil }
show { 1&.lenght }
show { nil + 1 }
show { -nil }
show { nil[1] }
show { nil[1] = 2 }
show { nil.size = 2 }
show { [][nil] = 2 }
show { pust 1 }
show { count = 1; cuont + count }
show { count = nil; count += 1 }
show { count = 1; count += "1" }
show { nil.size += 1 }
show { Point.new.x += 1 }
show { "a".size += 1 }
show { [][0] += 1 }
show { [1][0] += nil }
show { Outr::Inner }
show { Outer::Iner::Deep }
show { Outer::Inner::Deep }
show { Integer("1", 2, 3) }
show { Integer("x") }
show { raise ArgumentError, "refused" }
show { pair(1) }
show { pair(1, 2, 3, right: 4) }
show { single }
show { Point.new(1, 2) }
show { ->(value) { value }.call }
show { define_singleton_method(:made) do |value| end; made }
show { [1, "a"].max }
show { eval("nil.upcase") }
show do
  [1]
    .map { it }
    .frist
end
show do
  raise "first"
rescue
	[1].each { |value| value.upcase }
end
show { 300.times { |turn| (turn < 299 ? "a" : turn).upcase } }

begin
  "text".lenght
rescue NoMethodError => error
  p ErrorHighlight.spot(error).except(:script_lines), error.message, error.private_call?
  puts error.detailed_message(error_highlight: false, did_you_mean: false)
  p error.detailed_message(highlight: true, did_you_mean: false)
end
