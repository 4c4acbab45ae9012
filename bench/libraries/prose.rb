# Measures everyday work on prose in several scripts: counting words, rewriting with gsub, wrapping and byte loops.
SCALE = (ARGV[0] || 1).to_f
PASSES = (24 * SCALE).ceil
MOD = 1_000_000_007
VOCABULARIES = [
  %w[the river ran past an old mill where Anna kept *three* bees & wrote <long> letters in 1987 about `nothing` much],
  %w[le cœur a ses raisons que la Raison ne connaît *point* déjà über Straße 42 мир и война 東京 の `夜` naïve & café]
].freeze
ENTITIES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;" }.freeze

def compose(words)
  state = 7
  Array.new(500) do
    sentence = Array.new(18) { words[(state = state * 48_271 % 2_147_483_647) % words.size] }
    "#{sentence.first(9).join(" ").capitalize}, #{sentence.last(9).join(" ")}."
  end.each_slice(4).map { |sentences| sentences.join("  ") }.join("\n\n")
end

def frequent_words(text)
  counts = Hash.new(0)
  text.downcase.scan(/\p{L}+/) { |word| counts[word] += 1 }
  counts.max_by(5) { |word, count| [count, word] }.map(&:first).join(" ")
end

def to_html(text)
  text.split(/\n{2,}/).map do |paragraph|
    body = paragraph.gsub(/[&<>]/, ENTITIES).gsub(/\*(\S+?)\*/, '<em>\1</em>').gsub(/`([^`]+)`/) { "<code>#{$1.upcase}</code>" }
    "<p>#{body.gsub(/\b\d+\b/) { |number| (number.to_i + 1).to_s }.squeeze(" ")}</p>"
  end.join("\n")
end

def wrap(text, width)
  lines = [+""]
  text.split.each do |word|
    lines << +"" if lines.last.length + word.length >= width
    lines.last << " " unless lines.last.empty?
    lines.last << word
  end
  lines.map { |line| line.center(width) }.join("\n")
end

def initials(text)
  result = +""
  previous = " "
  text.each_char do |char|
    result << char.upcase if previous == " " && char != " "
    previous = char
  end
  result
end

def scramble(text)
  bytes = text.b
  key = 0
  bytes.bytesize.times { |index| bytes.setbyte(index, key = (bytes.getbyte(index) ^ key * 5) & 0xff) }
  [bytes].pack("m0")
end

texts = VOCABULARIES.map { |words| compose(words) }
checksum = 0
PASSES.times do |pass|
  texts.each do |text|
    [frequent_words(text), to_html(text), wrap(text, 60 + pass % 20), initials(text), scramble(text)].each do |result|
      checksum = (checksum * 31 + result.length + result.sum) % MOD
    end
  end
end

puts "checksum #{checksum}"
