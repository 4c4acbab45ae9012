# Lists of patterns, splats and coercion stay right when a hot place meets a new kind of value.
def hot = 400.times.map { yield }.last

def attempt
  yield
rescue => error
  "#{error.class}: #{error.message} (#{error.backtrace_locations.first.label})"
end

def listed?(value, list) = case value when *list then true else false end
def rescued?(list) = begin; raise KeyError; rescue *list then true; rescue KeyError then false; end

LIST = [:a, :b, nil, 3, "text", Array]
p(hot { [:b, nil, 3].map { listed?(_1, LIST) } })
p([:c, 3.0, 4, "text", "text".b, "text".encode("UTF-16LE"), "é", [], 2**70].map { listed?(_1, LIST) })
p listed?("abc", [/b/]), listed?(2, [1..3]), listed?(1, []), listed?(1, 1), listed?(:a, nil)
p(hot { rescued?([TypeError, IndexError]) }, rescued?([TypeError]), attempt { rescued?([:a]) }.start_with?("TypeError"))
p(hot { listed?(:z, %i[a b]) })
class Symbol
  def ===(other) = other == :z
end
p listed?(:z, %i[a b])

Box = Struct.new(:content) do
  def to_a = content.respond_to?(:call) ? content.call : content
  alias_method :to_ary, :to_a
  def coerce(_number) = to_a
end
def spread(value) = [*value]
def split(value) = (first, second = value; [first, second])

shared = [1, 2]
p(hot { spread(Box.new(shared)) << 3 }, shared, split(Box.new(shared)), 5 - Box.new(shared))
[nil, 1, -> { Thread.pass; sleep(0.001); [7, 8] }, -> { sleep(0.001); :late }].each do |content|
  box = Box.new(content)
  p attempt { spread(box).size }, attempt { split(box).last }, attempt { 5 - box }
end
p attempt { 1 + nil }, attempt { 1.5 < nil }, attempt { 1 * "a" }, attempt { [1].fetch(-2) }
p [1].fetch(2, nil), [1].fetch(2) { _1 + 1 }
