def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

["hello World", "ÀÉÎ straße ǆ ΑΣ", "ﬁn İı"].each do |s|
  p [s.upcase, s.downcase, s.capitalize, s.swapcase, s.upcase(:ascii), s.downcase(:turkic), s.downcase(:fold)]
end
p "a".dup.downcase!, "aB".casecmp("Ac"), "äß".casecmp?("ÄSS"), "a".casecmp(1)
try { "\xff".upcase }
try { "a".upcase(:fold) }

p " \t a b \0\n".then { |s| [s.strip, s.lstrip, s.rstrip] }, "--é-x+".strip("-+")
p ["a\r\n", "a\n\n", "a\r", "é"].map { |s| [s.chomp, s.chomp(""), s.chomp("a\n"), s.chop] }
p "prefix".delete_prefix("pre"), "é".delete_prefix("\xC3"), "suffix".delete_suffix("fix")
p "é".center(6, "äb"), "x".ljust(3), "x".rjust(4, "12"), "long".center(2)
try { "x".center(4, "") }

p "hello".tr("el", "ip"), "hello".tr("a-y", "b-z"), "héllo".tr("^l", "*"), "héllo".tr("é", "e"), "a-b".tr("a\\-", "12")
p "hello".tr_s("l", "r"), "aabbéé".squeeze, "aabb".squeeze("a"), "héllo".delete("l-o", "^o"), "héllo".count("^a-z")
try { "a".tr("z-a", "x") }
try { "a".delete }

p %w[a az Zz zz99 a9 1.9 a-9 -9 <<koala>> *** ん].map(&:succ), "".succ, "\xff".b.succ
p "a".upto("e").to_a, "8".upto("11", true).to_a, "ay".upto("bb").to_a, "b".upto("a").to_a
p "ab" * 3, "a" + "é", "b" <=> "a", "a" == "a".b, "é" == "é".b, "abc".sum, -"a".dup.equal?("a").to_s
try { "a" * -1 }
try { "a" + 1 }

text = "one\r\ntwo\n\n\nthree"
p text.lines, text.lines(chomp: true), text.lines(""), text.lines("", chomp: true), text.lines("t"), text.lines(nil)
p "é\xffa".chars, "é".bytes, "aé".codepoints, "🇯🇵e\u0301👨‍👩‍👧\r\n".grapheme_clusters.map(&:size), "aé".each_char.size
p ["12abc", " -0x1f", "1_000", "1__0", "0b11", "z"].map { |s| [s.to_i, s.to_i(16), s.hex, s.oct, s.to_i(36)] }
p ["1.5e3x", ".5", "1_0.2", "e", "-0"].map(&:to_f)
