def classify(value)
  limit = 10
  case value
  in [] | {} then :empty
  in [Integer => n] if n > limit then [:large, n]
  in [^limit, *rest] then [:limit, rest]
  in [first, *, :end] then [:ends, first]
  in [*before, String => text, *after] then [before, text, after]
  in { kind: :point, x:, y: 0.. } then [:point, x]
  in { id: ^(limit + 1), **nil } then :exact
  in { id:, **others } then [id, others]
  in nil | false unless limit.zero? then :falsy
  else :unknown
  end
end
[[], {}, [11], [10, 1], [1, 2, :end], [1, "s", 2, 3], { kind: :point, x: 1, y: 2 }, { id: 11 }, { id: 11, a: 1 }, nil, 3]
  .each { p classify(it) }

class Counted
  def deconstruct = (puts "deconstruct"; [1, 2])
  def deconstruct_keys(keys) = (p keys; { a: 1, b: 2 })
end
case Counted.new
in [0] then p 0
in Counted[1, 1] then p 1
in Counted(a: 2) then p 2
in { a:, **rest } then p rest
end
p((1 in String), ([1, [2]] in [a, [b]]), b)

[
  -> { 1 => String },
  -> { 1 => [] },
  -> { [1] => [_, _] },
  -> { [1] => [_, _, *] },
  -> { [1] => [*, 2, *] },
  -> { { a: 1 } => { b: } },
  -> { { a: 1, b: 2 } => { a:, **nil } },
  -> { { a: 1 } => {} },
  -> { case 1; in n if n > 1 then end },
  -> { case 1; in 2 then; in 3 then end },
].each do |match|
  match.call
rescue NoMatchingPatternError => error
  puts "#{error.class}: #{error.message}"
end
