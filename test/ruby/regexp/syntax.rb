# What patterns mean, on both engines, and what is said about those that mean nothing.
$VERBOSE = nil

{
  'a{2}?b' => "b", 'a{,2}' => "aaa", 'a{1,2}+' => "aaa", 'a++a' => "aaa", '(?>a|ab)c' => "abc", 'a(?i)b|c' => "aC",
  '((a)|(b))+' => "ab", '(a*)*' => "aa", '(?:|a)*' => "aa", '(a)?\1b' => "b", '(?i)(é)\1' => "éÉ", 'a\Kb' => "ab",
  '(a)?(?(1)b|c)' => "c", '/\*(?~\*/)\*/' => "/* a */ b */", '(?<p>\((?:[^()]|\g<p>)*\))' => "x(a(b)c)y",
  '\A(?<m>(?<c>.)\g<m>\k<c+0>|)\z' => "abccba", '(?<=é|bc)d' => "éd", '(?<!a)b' => "abb", '^$' => "a\n", 'a\Z' => "a\n",
  '\R{2}' => "\r\n", '\X' => "e\u0301x", '\w+' => "héllo", '(?u)\w+' => "héllo", '\bl' => "élan lune",
  '[[:upper:]]\p{Lower}+' => "un Été", '\p{Han}+' => "a東京b", '\p{^Alpha}' => "é1", '[a-z&&[^aeiou]]+' => "quite",
  '(?i)straße' => "STRASSE", '(?i)k' => "\u212a", '[^a]{2}' => "aé東", '.+?東' => "é東東", '\u{61 62}+' => "abb",
  "(?x) a \\  b # comment" => "a b", '\xC3\xA9\101\cJ' => "éA\n", '\h+' => "xfF0g", '(?m).+' => "a\nb"
}.each do |source, subject|
  match = Regexp.new(source).match(subject)
  p [source, match&.to_a, match && (0...match.size).map { match.offset(it) }]
end

%w{( ) [ [] [b-a] * (?<1a>a) (?z) \\1 \\k<a> \\g<0> (?<a>a)\\1 (?<=a*) a{100001} a{2,1} \\p{foo} [[:foo:]] [\\d-z] \\xff
   \\u12 \\u{110000} \\c (?(1)a|b|c)() (?<a>a)(?<a>b)\\g<a>}.each do |source|
  Regexp.new(source)
rescue RegexpError => error
  puts error.message
end
