def attempt
  p yield
rescue => error
  puts "#{error.class}: #{error.message}"
end

p "hello".sub(/(l)(l)/, '<\2\0\&\`\\\'\\\\\+\9>'), "é1".gsub(/(?<d>\d)/, '\k<d>\k<d>'), "a.b".gsub(".", '\0\0')
p "éa".gsub(//, "-"), "abc".gsub(/b*/, "x"), "cat hat".gsub(/[ch]/, "c" => 1), "a b".gsub(/\w/) { $&.upcase + $' }
p "abc".gsub(/b/).to_a, (+"abc").sub!(/x/, ""), (+"abc").gsub!("b") { it * 2 }, $~, "a".b.sub("a", "é").encoding
attempt { "a".sub(/a/) }
attempt { "a".gsub(1, "") }
attempt { "a".freeze.sub!(/x/, "") }
attempt { "a".sub(/a/, '\k<x>') }
attempt { (text = +"aa").gsub(/a/) { text << "b" } }

p "a1b22".scan(/\d+/), "a1b".scan(/([a-z])(\d)?/), "éé".scan(""), "aaa".scan(/\Ga/)
"k=v x=y".scan(/(\w)=(\w)/) { |key, value| p [key, value, $~.begin(0)] }

[[" a  b "], [" a  b ", " ", -1], [" a b c ", " ", 2], ["a,b,,", ","], ["a,b,,", ",", -1], ["a,b,c", ",", 2], ["", ","],
 ["héj", ""], ["héj", "", -1], ["héj", //, 2], ["a1b2", /(\d)/], [",a", /,/], ["a b", /\b/], ["abc", /(?=b)/], ["a", ",", 1]].each do |text, *args|
  p text.split(*args)
end
attempt { "\xFF,".split(",") }

text = "añob año"
p text.index("ñ", 2), text.index(/o/, -2), text.index("", 9), text.rindex(/a/), text.rindex("a", 4), text.byteindex("o"), text.byterindex(/ñ/)
attempt { text.byteindex("o", 2) }
p text.partition(" "), text.rpartition(/ñ(.)/), $1, text.partition("x"), text.rpartition("x")
p text.start_with?("x", /a(.)/), $1, text.start_with?(/ñ/), text.match?("b a"), text.match(/o/, 3).begin(0), :abc =~ /c/
p text[/ñ(.)/, 1], text[/(?<x>b)/, :x], text.dup.tap { it[/(ñ)o/, 1] = "n" }, text.dup.slice!(/ .*/)
