# A method that an enumerator runs sets `$~` for the code that runs the enumerator.
def positions(text) = text.to_enum(:scan, /a./).map { [$~.begin(0), $&] }
def initials(words) = words.lazy.grep(/\A(.)o/).map { $1 }.to_a

p Array.new(300) { positions("ab cad") }.uniq
p Array.new(300) { initials(%w[go an to]) }.uniq
p "x1y2".gsub(/\d/).with_index { |_, index| "#{$&}:#{index}" }
