module Inputs
  def others(n) = numbers(n).map { |number| number + n }
  def twin(n) = numbers(n)
  def sorted(n) = numbers(n).sort
  def sparse(n) = numbers(n).map { |number| number if number.odd? }
  def random = Random.new(1)
end
__END__
Array.new              Array.new(n, 0)
Array.new { }          Array.new(n) { |i| i * 2 }
Array#[]               numbers[n / 2]
Array#[] range         numbers[1..]
Array#[] length        numbers[1, 3]
Array#[]=              numbers[n / 2] = 1
Array#[]= length       numbers[1, 2] = [1, 2]
Array#<<               list = []; n.times { |i| list << i }; list
Array#+                numbers + others
Array#-                numbers - others
Array#*                numbers * 3
Array#&                numbers & others
Array#|                numbers | others
Array#==               numbers == twin
Array#<=>              numbers <=> twin
Array#all?             numbers.all? { |x| x >= 0 }
Array#any?             numbers.any? { |x| x < 0 }
Array#bsearch          sorted.bsearch { |x| x >= n }
Array#combination      numbers.first(8).combination(2).to_a
Array#compact          sparse.compact
Array#concat           [1].concat(numbers)
Array#count            numbers.count(5)
Array#count { }        numbers.count(&:even?)
Array#cycle            total = 0; numbers.cycle(2) { |x| total += x }; total
Array#delete           numbers.delete(-1)
Array#delete_at        numbers.push(numbers.delete_at(1)).size
Array#delete_if        numbers.dup.delete_if(&:odd?)
Array#dig              pairs.dig(1, 0)
Array#drop             numbers.drop(1)
Array#dup              numbers.dup
Array#each             total = 0; numbers.each { |x| total += x }; total
Array#fetch            numbers.fetch(1)
Array#fill             numbers.fill(7)
Array#first(n)         numbers.first(3)
Array#flatten          pairs.flatten
Array#hash             numbers.hash # varies
Array#include?         numbers.include?(-1)
Array#include? String  words.include?("absent")
Array#index            symbols.index(:absent)
Array#insert           numbers.insert(2, 5).pop
Array#inspect          numbers.inspect
Array#intersect?       numbers.intersect?(words)
Array#join             words.join(", ")
Array#join Integer     numbers.join(",")
Array#last(n)          numbers.last(2)
Array#map              numbers.map { |x| x + 1 }
Array#map Float        floats.map { |x| x * 1.5 }
Array#map!             numbers.map! { |x| x ^ 1 }
Array#max              numbers.max
Array#max Float        floats.max
Array#max(n)           numbers.max(3)
Array#min { }          numbers.min { |a, b| b <=> a }
Array#minmax           numbers.minmax
Array#permutation      numbers.first(5).permutation.to_a
Array#product          numbers.product([1, 2])
Array#push and pop     numbers.push(1, 2).pop(2)
Array#reject           numbers.reject(&:even?)
Array#replace          twin.replace(numbers)
Array#reverse          numbers.reverse
Array#reverse_each     total = 0; numbers.reverse_each { |x| total += x }; total
Array#rotate           numbers.rotate(2)
Array#sample           numbers.sample # varies
Array#select           numbers.select { |x| x > n }
Array#shift and push   numbers.push(numbers.shift).size
Array#shuffle          numbers.shuffle(random:)
Array#slice!           numbers.concat(numbers.slice!(1, 2)).size
Array#sort             numbers.sort
Array#sort Float       floats.sort
Array#sort String      words.sort
Array#sort Array       pairs.sort
Array#sort { }         numbers.sort { |a, b| b <=> a }
Array#sum              numbers.sum
Array#sum Float        floats.sum
Array#sum { }          floats.sum { |x| x * 2 }
Array#take_while       numbers.take_while { |x| x >= 0 }
Array#to_h             pairs.to_h
Array#to_h { }         words.to_h { |word| [word, 1] }
Array#transpose        pairs.transpose
Array#uniq             numbers.uniq
Array#uniq String      words.uniq
Array#uniq { }         numbers.uniq { |x| x % 10 }
Array#unshift and pop  numbers.unshift(numbers.pop).size
Array#values_at        numbers.values_at(0, 2, -1)
Array#zip              numbers.zip(others)
Array splat            [0, *numbers]
Array destructuring    head, *tail = numbers; tail
