require "yaml"

Point = Struct.new(:x, :y)
shared = { "k" => [1] }
[nil, "", "text", 1.5, [], {}, [[1, [2]], [], { a: nil }], { [1] => { 2 => 3 }, "k" * 130 => 1 }, [shared, shared], Point.new(1, 2..3)].each do |value|
  print YAML.dump(value)
  p YAML.unsafe_load(YAML.dump(value)) == value
end

random = Random.new(5)
pieces = ["a", "word", " ", "  ", "\n", ":", "#", "-", "'", '"', "é", "\t", "😀", "[", ",", "long " * 9, "1", "true"]
texts = Array.new(120) { Array.new(random.rand(1..6)) { pieces[random.rand(pieces.size)] }.join }
document = { "list" => texts.first(80), "map" => texts.last(40).each_slice(2).to_h }
puts YAML.dump(document)
p YAML.load(YAML.dump(document, line_width: 20, indentation: 4)) == document
puts YAML.dump({ "a" => [1, "b"] }, canonical: true), YAML.dump_stream(1, [2]), YAML.dump([1], header: true), YAML.to_json({ "a" => [1, nil] })

source = <<~YAML
  # A comment
  base: &base {size: 1, tags: [a, "b", 'c']}
  derived:
    <<: *base
    ? complex
    : !!str 12
    empty:
    text: >
      folded
      line

      next
    kept: |+
      two

  ...
YAML
p YAML.load(source, aliases: true), YAML.load(""), YAML.load_stream("a\n---\n- b\n")
p YAML.load("a: [\n1,\n'x\ny'\n]\nb:\n  c: \"two\nlines\"\n  d: {e: 1,\nf: 2}\n")
tree = YAML.parse_stream(source)
puts tree.to_yaml
p tree.grep(Psych::Nodes::Scalar).first(4).map { [it.value, it.start_line, it.start_column, it.plain, it.style] }

["a: [1, 2", "a: {b: 1", "a: b: c", "a: 'open", "a:\n\tb: 1", "a: @b", "- a\nb: 1", "a: 1\nb\nc: 2", "a:\n  - x\n y: 1", "a: \"\\q\"", "\0"].each do |broken|
  YAML.load(broken)
rescue Psych::SyntaxError => error
  puts error.message
end
Größe = Struct.new(:a)
p YAML.unsafe_load(Größe.new(1).to_yaml), YAML.load("a: [1]# tight\nb: 'x'# too")
