def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[%d %5d %-5d| %05d %+d %.3d %x %#x %#010x %+x %.6X %o %#o %b %#b %08b].each do |template|
  puts [0, 42, -42, 2**70].map { |number| format(template, number) }.join(" ")
end
%w[%f %.0f %.2f %10.3f %-10.1f| %+09.2f %e %.2E %g %#g %.3g %a %.1a].each do |template|
  puts [0.0, -0.0, 0.5, 2.5, 5.015, 5.025, 1234.5678, 1e-7, 1e22, 1 / 0.0, 3].map { |n| format(template, n) }.join(" ")
end
puts format("%.20f %.3f %d %d %f", 0.1, Rational(2, 3), 3.99, "0x1f", "1.5")
puts format("%s|%5s|%-5s|%.2s|%p|%c%c|%%", :a, "é", nil, "日本語", "q", 0x3042, "xyz")
puts format("%2$s %1$s", 1, 2), format("%*d|%-*d|%.*f", 4, 1, 3, 2, 1, 2.25), "%<a>5.1f %{b}" % { a: 1, b: :x }
p "%s" % [[1]], "%s and %s" % %w[a b], format("%s".encode("US-ASCII"), "é").encoding
try { format("%d") }
try { format("%y", 1) }
try { format("%") }
try { format("%d", nil) }
try { format("%d", "x") }
try { format("%1$s %s", 1) }
try { format("%{missing}", {}) }
try { format("%9999999999d", 1) }
try { format("é%s", "\xff".b) }
