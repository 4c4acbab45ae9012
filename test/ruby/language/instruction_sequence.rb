ISeq = RubyVM::InstructionSequence

def instructions(sequence) = sequence.to_a.last.grep(Array)

sum = ISeq.compile("a = 1\n[a].map { it + 2 }", "sum.rb", "/real/sum.rb", 5)
p sum, sum.eval, sum.label, sum.path, sum.absolute_path, sum.first_lineno, sum.trace_points
puts sum.disasm
sum.each_child { p [it.label, it.base_label, it.trace_points] }

def area(width, height = width, *rest, unit: :cm, &block)
  width * height
rescue TypeError
  [1].each { |scale| return width * scale }
end

described = ISeq.of(method(:area)).to_a
p described[0..3], described[4].slice(:arg_size, :local_size, :stack_max, :code_location), described[5], described[8..10]
p described[11].except(:use_block), described[12].map { [it[0], it[1]&.[](5), *it[2..]] }, described[13]
outer = 1
puts ISeq.disasm(proc { |inner| inner + outer }).gsub(__FILE__, "FILE")
p ISeq.of(method(:puts)), ISeq.of(1), ISeq.of(method(:area)).equal?(ISeq.of(method(:area)))

source = "x = 1; y = A if x; x + 1"
p instructions(ISeq.compile(source))
%i[peephole_optimization specialized_instruction operands_unification inline_const_cache].each do |pass|
  p pass, instructions(ISeq.compile(source, nil, nil, 1, { pass => false }))
end
p ISeq.compile('"a".frozen?', nil, nil, 1, { frozen_string_literal: true }).eval

ISeq.compile_option = { specialized_instruction: false }
p ISeq.compile_option.slice(:specialized_instruction, :peephole_optimization), instructions(ISeq.compile("1 + 2"))
ISeq.compile_option = { specialized_instruction: true }

binary = ISeq.compile("def stored(n, by: 2) = n * by\nstored(21)").to_binary("extra")
p binary.encoding, ISeq.load_from_binary(binary).eval, ISeq.load_from_binary_extra_data(binary)

[-> { ISeq.compile("1 +") }, -> { ISeq.of(method(:area)).eval }, -> { ISeq.compile(1) }, -> { ISeq.compile_option = 1 },
 -> { ISeq.compile_file("missing.rb") }].each do |attempt|
  attempt.call
rescue SyntaxError, StandardError => error
  p error.class
end
