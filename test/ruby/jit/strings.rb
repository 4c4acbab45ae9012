# Inline String code, once it is hot, meets what it left to the builtins.
def append(text, more) = text << more
def differs(left, right) = left != right
def char(text, index) = text[index]
def poke(text, index, byte) = text.setbyte(index, byte)
def thaw(text) = +text
def label(value) = "é#{value}:#{value.to_s.size}"
def group(text) = (text =~ /(\d+)(x)?/; [$1, $2, $3, $~&.begin(0)])
def attempt = (p yield rescue p $!.class)

300.times do |i|
  append(+"a", "b")
  differs("a", "b")
  char("abc", i % 3)
  poke(+"abc", 1, i)
  thaw("abc")
  label(i)
  group("a#{i}")
end

[["a".freeze, "b"], [+"é", "\xFF".b], [+"a", 233], ["".b, 255], ["".b, 256], [+"a", -1], [+"a", nil], [:a.to_s, "é"]].each do |text, more|
  attempt { append(text, more).then { [it, it.size, it.encoding] } }
end
[["abc", -1], ["abc", 3], ["aé東", 2], ["abc", "b"], ["abc", 1..]].each { |text, index| attempt { char(text, index) } }
[["abc".freeze, 0, 1], [+"abc", 3, 1], [+"abc", -1, 2**40 + 65], [+"abc", 0, -1]].each do |text, index, byte|
  attempt { [poke(text, index, byte), text, text.valid_encoding?] }
end
frozen = "abc".freeze
mutable = +"abc"
p thaw(frozen).equal?(frozen), thaw(mutable).equal?(mutable)
p [-5, 2**31, 2**53 - 1, 2**64, "東", :é, 1.5, nil].map { label(it).then { [it, it.size] } }
p group("none"), group("é12x")
p differs("é", "é".b), differs("a", "a".b), differs("a", :a)

# A literal that a builtin only reads is not copied, until some other method gets it.
class Keeper
  attr_reader :kept
  def initialize = @kept = []
  def <<(text) = @kept << (text << "!")
  def split(text, _limit) = @kept << text.upcase!
end

def feed(target) = target << "piece"
def cut(target, flag) = target.split("a", flag.size)
def banner(width) = "-" * width

buffer = +""
2000.times { feed(buffer) && cut("banana", [1, 2]) && banner(3) << "x" }
keeper = Keeper.new
list = []
3.times { feed(keeper) && cut(keeper, []) && feed(list) }
p buffer.size, keeper.kept, list.map(&:frozen?), list.map(&:object_id).uniq.size, banner(2).frozen?
p ["".b, "é".b, 1.to_s, "é".encode("ISO-8859-1"), +"\xff"].map { |start| feed(start) }.map { [it.encoding, it.valid_encoding?, it.size] }

class String
  def ==(_other) = true
  def <<(_other) = :redefined
end
p differs("a", "b"), append(+"a", "b")
