# Edits configuration files, writes patches with word-level highlights, then parses and applies the patches.
require "zlib"
SCALE = (ARGV[0] || 1).to_f
REVISIONS = (4_000 * SCALE).ceil
KEYS = %w[maxConnections readTimeout logLevel cacheSize retryCount bindAddress].freeze
HUNK = /^@@ -(\d+),(\d+) \+\d+,\d+ @@\n((?:[-+?].*\n)+)/

def highlight(before, after)
  old_words, new_words = [before, after].map { |line| line.chomp.scan(/\w+|\s+|[^\w\s]/) }
  new_words.zip(old_words).map { |word, old| (word == old ? " " : "^") * word.length }.join.rstrip
end

def diff(before, after)
  old_lines, new_lines = before.lines, after.lines
  changed = old_lines.each_index.reject { |i| old_lines[i] == new_lines[i] }
  changed.slice_when { |a, b| b > a + 1 }.map do |run|
    header = "@@ -%d,%d +%d,%d @@\n" % ([run.first + 1, run.size] * 2)
    removed = run.map { |i| "-#{old_lines[i]}" }
    added = run.map { |i| "+#{new_lines[i]}?#{highlight(old_lines[i], new_lines[i])}\n" }
    [header, removed, added].join
  end.join
end

def apply(text, patch)
  lines = text.lines
  patch.scan(HUNK) do |start, count, body|
    lines[Integer(start) - 1, Integer(count)] = body.each_line.filter_map { |line| line[1..] if line.start_with?("+") }
  end
  lines.join
end

def edit(line, rng)
  case rng.rand(28)
  when 0 then line.sub(/(?<== )\d+/) { |number| ((number.to_i * 7 + 1) % 9_973).to_s }
  when 1 then line.match?(/\A\s*#/) ? line.sub(/# ?/, "") : line.dup.insert(line.index(/\S/), "# ")
  when 2 then line.include?("_") ? line.gsub(/_([a-z])/) { $1.upcase } : line.gsub(/([a-z])([A-Z])/, '\1_\2').downcase
  when 3 then line.sub(/0x\h+/) { |hex| format("%#06x", (hex.hex * 5 + 3) % 0xffff + 1) }
  else line
  end
end

rng = Random.new(37)
text = Array.new(120) { |i| "  service#{i / 6}.#{KEYS[i % 6]} = #{rng.rand(9_000)} ; mask 0x#{rng.rand(1..4_000).to_s(16)}\n" }.join
crc = 0
REVISIONS.times do
  edited = text.each_line.map { |line| edit(line, rng) }.join
  patch = diff(text, edited)
  text = apply(text, patch)
  raise "patch did not apply" unless text == edited
  crc = Zlib.crc32(patch, crc)
end
puts "revisions #{REVISIONS} crc #{crc}"
