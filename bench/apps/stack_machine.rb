# Measures a bytecode loop that dispatches with case/when, and a compiler that uses pattern matching on Data.
SCALE = (ARGV[0] || 1).to_f
RUNS = (260 * SCALE).ceil

Num = Data.define(:value)
Var = Data.define(:name)
Bin = Data.define(:op, :left, :right)

def simplify(node)
  case node
  in Bin[op, left, right]
    case [op, simplify(left), simplify(right)]
    in [:add, Num[a], Num[b]] then Num.new(a + b)
    in [:mul, Num[value: 1], other] then other
    in [:add | :sub, other, Num[0]] then other
    in [_, a, b] then node.with(left: a, right: b)
    end
  else node
  end
end

def emit(node, code)
  case node
  in Num[value:] then code.push(:push, value)
  in Var[name:] then code.push(:load, name)
  in Bin[op:, left:, right:] then emit(right, emit(left, code)) << op
  end
end

def grow(depth, seed)
  return seed % 3 == 0 ? Var.new(seed % 2) : Num.new(seed % 4) if depth == 0
  Bin.new(%i[add mul sub xor][seed % 4], grow(depth - 1, seed * 7 % 101), grow(depth - 1, seed * 11 % 103))
end

class Machine
  MASK = 0xffff

  def initialize(code)
    @code = code
    @stack = []
  end

  def run(*slots)
    @pc = 0
    loop do
      case fetch
      when :push then @stack.push(fetch)
      when :load then @stack.push(slots[fetch])
      when :store then slots[fetch] = @stack.pop
      when :add then binary { |a, b| a + b }
      when :sub then binary { |a, b| a - b }
      when :mul then binary { |a, b| (a & 255) * b }
      when :xor then binary { |a, b| a ^ b }
      when :again then @pc = 0 if (slots[1] -= 1).positive?
      when :halt then return slots[0]
      end
    end
  end

  private

  def fetch
    @pc += 1
    @code[@pc - 1]
  end

  def binary
    a, b = @stack.pop(2)
    @stack << (yield(a, b) & MASK)
  end
end

checksum = 1
RUNS.times do |run|
  code = emit(simplify(grow(8, run + 1)), []).push(:store, 0, :again, :halt)
  checksum = (checksum * 31 + Machine.new(code).run(checksum & 1023, 100)) % 1_000_000_007
end
puts "checksum #{checksum}"
