module Shout
  refine String do
    def shout = "#{upcase}!"
    def length = super * 100
    def twice = shout + shout
  end
  refine Integer do
    def +(other) = "plus"
    def to_s = "number"
  end
end

def before = "a".length
p before, ("a".shout rescue $!.class)

module Inner
  using Shout
  p "a".twice, "ab".length, 1 + 2, "#{3}", %w[a b].map(&:shout), "c".send(:shout)
  def self.hot = 300.times.map { "a".length }.uniq
  p Module.used_modules
end
p Inner.hot, before, 1 + 2, Shout.refinements, Shout.refinements.first.target

Module.new do
  using Shout
  p "block".shout
end
p(("after".shout rescue $!.class))
