# Shows what each of the compiler's passes does alone.
source = "a = 1; b = a; b < 2 ? :low : :high"
passes = %i[peephole_optimization specialized_instruction operands_unification instructions_unification]

[:none, *passes].each do |chosen|
  sequence = RubyVM::InstructionSequence.compile(source, nil, nil, 1, passes.to_h { [it, it == chosen] })
  puts "#{chosen}:", "  #{sequence.to_a.last.grep(Array).map(&:first).join(" ")}"
end
