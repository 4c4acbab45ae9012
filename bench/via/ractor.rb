# Runs a benchmark inside a Ractor, which cannot read ARGV or a constant that is not shareable.
Warning[:experimental] = false
path, scale = ARGV
source = "# shareable_constant_value: experimental_everything\n#{File.read(path).sub("ARGV[0]", scale.dump)}\nnil"
Ractor.new(source, path) { |text, name| RubyVM::InstructionSequence.compile(text, name, name, 0).eval }.join
