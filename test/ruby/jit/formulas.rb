# Hot calls of Math and Float#** still convert, refuse and leave the real numbers as they should.
ODD = [0, -0.0, -1, -2.5, 3, 2**70, 1r / 3, Float::NAN, -Float::INFINITY, nil, "1"]

["Math.log(x)", "Math.log(x, 2)", "Math.log10(x)", "Math.acos(x)", "Math.sin(x)", "Math.atan2(x, -1)", "Math.hypot(1.5, x)",
 "(-8.0)**x", "x**0.25", "x**2"].each do |source|
  results = ODD.each_with_index.map do |odd, index|
    formula = eval("->(x) { #{source} } # #{index}")
    200.times { formula.(source.start_with?("(-8") ? 2.0 : 0.5) }
    result = formula.(odd)
    result.is_a?(Float) ? format("%.10g", result) : result.class
  rescue => error
    error.class
  end
  puts "#{source}: #{results.join(" ")}"
end

# The first of equal numbers wins, and stays the kind that it is.
def bounds(first, second) = [[first, second, 1].min, [first * 1.0, second, first * first].max]
NUMBERS = [1, 1.0, 0, -0.0, 2**62, 2.0**62, 2**62 + 1, Float::INFINITY, -3].freeze
300.times { bounds(_1, 2) }
p(Array.new(8) { NUMBERS.product(NUMBERS).map { |pair| bounds(*pair).inspect }.join.sum }.uniq)
p bounds(1r / 2, 3), (bounds(1, nil) rescue $!.class)
