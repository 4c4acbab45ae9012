def note(value) = (print "#{value.inspect} "; value)

a, b = 1, 2
a, b = b, a
p [a, b]
a, (b, *c), *d, e = 1, [2, 3, 4], 5, 6, 7
p [a, b, c, d, e]
*a, b, c = 1
p [a, b, c]
a, = 8, 9
a, b, c = 1, 2
p [a, b, c], (a, b = 3), (a, b = *nil)
a, a = 1, 2
p a

list = [0, 0]
note(list)[note(0)], note(list)[note(1)] = note(:x), note(:y)
p list

class Box
  attr_accessor :value
  def [](*keys) = note([:get, keys]) && @value
  def []=(*keys, value)
    note([:set, keys, value])
    @value = value
    :ignored
  end
  def bump = self.hidden += 1
  private
  def hidden = 41
  def hidden=(value); end
end
box = Box.new
keys = [1, 2]
p(box[*keys] ||= 5)
p(box[*keys, 3] += 1)
p(box[] &&= 9)
p(box[1] = 2, 3)
p keys, box.bump
none = nil
p(none&.value = note(:never))
p(none&.value += 1)
p(box&.value ||= 1)

module Config; end
p(Config::LIMIT ||= 3)
p(Config::LIMIT ||= 4)
note(Config)::A, ::TOP = note(1), 2
p Config::A, TOP
$counter ||= 1
$counter <<= 3
@list &&= 1
p $counter, @list, defined?(@list)
class Box
  @@count ||= 0
  p @@count += 2
end

begin
  raise "kept"
rescue => box.value
  p box.value
end
for box.value in [1, 2] do end
p box.value
for first, *others in [[1, 2, 3]] do p [first, others] end
