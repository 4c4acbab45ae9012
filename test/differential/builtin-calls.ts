import { Choices } from "./choices.ts";

// A capital letter before `$` stands for an operand of that kind, and `X$` for one of any kind.

/** The usual values come first. Each is also what compiled code may meet as a literal. */
const VALUES: Record<string, string[]> = {
  I: ["1", "2", "0", "3", "5", "-1", "-7", "40", "2**31", "-2**31", "2**53 - 1", "2**64"],
  F: ["1.5", "2.0", "0.25", "-3.5", "0.0", "-0.0", "1e18", "Float::NAN", "Float::INFINITY"],
  S: [
    '"ab"',
    '"a"',
    '"b c"',
    '"12"',
    '""',
    '"é"',
    '"aé€"',
    '"\\xff"',
    '"é".b',
    '"ab".freeze',
    'Text.new("ab")',
    '("xy" * 40)',
  ],
  Y: [":a", ":b", ":size", ":succ", ":@x", ":é"],
  A: [
    "[1, 2, 3]",
    "[2, 1]",
    "[0]",
    "[]",
    "[1.5, 0.5]",
    "[:a, nil]",
    "[[1, 2], [3, 4]]",
    '["b", "a"]',
    "[1, 2].freeze",
    "List[3, 1]",
    "[2**40, 1]",
    "[*1..70].tap(&:shift)",
  ],
  H: [
    "{ a: 1, b: 2 }",
    "{ 1 => 2 }",
    '{ "ab" => 1 }',
    "{}",
    "Hash.new(0)",
    "Hash.new { |h, k| h[k] = 1 }",
    "{ a: 1 }.freeze",
    "{ 1.5 => 1, [2, 1] => 2 }",
    "{ a: 1 }.compare_by_identity",
    "Table[1, 2]",
    "(0..20).to_h { [_1, 1] }",
  ],
  E: ["Set[1, 2]", "Set[:a]", 'Set["ab", [0]]', "Set[]", "Set[1].freeze"],
  R: ["(1..3)", "(0...2)", "(2..1)", "(-2..-1)", "(0.5..2.0)", "(..2)", '("a".."c")'],
  O: [
    "Pair[1, 2]",
    "Point[1, 2]",
    "Box.new(1)",
    "Pair[0.5].freeze",
    "Point[:a, [1]]",
    "Box.new(2).freeze",
    "Crate.new(1)",
    "Box.new(1).extend(Enumerable)",
  ],
  K: ["Box", "Pair", "Integer", "Array", "Point", "Crate", "Comparable", "String"],
  N: ["nil", "false", "true"],
};

/** Operands that compiled code keeps unboxed, unevaluated or unallocated. */
const DERIVED: Record<string, string[]> = {
  I: ["(n & 3)", "(n % 5 - 2)", "(n * 2**40 * 2**20 >> 62)", "((n - 9) & 0xffffffff)", "(n * 2**50)"],
  F: ["(n * 0.5)", "(n.odd? ? 1 : n * 0.25)"],
  S: ['"#{n}"', '"a#{Y$}"', "n.to_s"],
  A: ["[I$, I$]", "[F$, F$]", "[X$]", "[*A$, X$]"],
  H: ["{ a: X$, b: n }", "{ X$ => n }"],
  R: ["(0..n % 4)", "(n % 3...4)"],
  O: ["Pair.new(X$, n)", "Point.new(x: n, y: X$)", "Box.new(X$)"],
};

const calls = (receiver: string, list: string) =>
  list.split("; ").map((call) => `${receiver}${/^[.[]|^&\./.test(call) ? "" : " "}${call}`);

const CALLS = [
  ...calls(
    "I$",
    "+ I$; - F$; .to_int * I$; / I$; % I$; & I$; ^ I$; >> (n % 70); << (n % 70); ** (n % 5); <=> X$; == X$; .divmod(I$); .fdiv(I$); .abs; .pred; .to_s; .to_f; [n % 40]; .clamp(I$, I$); .between?(I$, F$); .bit_length; .zero?; .nonzero?; .gcd(I$); % I$ == 0; .modulo(I$).zero?; .round; .ceil; .~; | I$; .to_int * I$ % I$",
  ),
  ...calls(
    "F$",
    "+ I$; * F$; / F$; % F$; ** 2; ** F$; ** I$; <=> X$; == X$; < I$; .floor; .ceil; .round; .round(1); .to_i; .abs; .clamp(F$, F$); .nan?; .finite?; .round(half: :even)",
  ),
  ...calls(
    "S$",
    "+ S$; << S$; << (n % 200); == X$; == S$; === S$; != S$; <=> S$; [I$]; [I$, I$]; [R$]; .size; .bytesize; .empty?; .getbyte(I$); .setbyte(I$, n); .include?(S$); .start_with?(S$); .end_with?(S$); .index(S$); .to_sym; .to_i; .ord; .dup; .chars; .each_char.map { it }; .each_byte.sum; .split(S$); .sub(S$, S$); .upcase; .concat(S$, S$); .to_s << S$; =~ /a(.)/ && $1",
  ),
  ...calls(
    "A$",
    "[I$]; [I$, I$]; [R$]; [n % 5 - 2] = X$; << X$; + A$; - A$; == A$; <=> A$; .size; .first; .last; .pop; .shift; .unshift(X$); .push(X$); .max; .min; .sum; .sum { F$ }; .include?(X$); .index(X$); .count(X$); .dup << 1; .sort; .uniq; .reverse; .join(S$); .fetch(I$, X$); .dig(I$, I$); .zip(A$); .map { |p, q| [q, p] }; .map(&Y$); .each_with_index.map { |p, q| q }; .each.with_index(I$).to_a; .each_slice(2).map(&:size); .each_cons(2).to_a; .min_by { X$ }; .inject(:+); .group_by { it }; .tally; .flat_map { X$ }; .any?(K$); .to_h { [it, n] }",
  ),
  ...calls(
    "H$",
    "[X$]; [Y$]; [S$]; .to_hash[X$] = X$; .to_hash[S$] = n; .to_hash[I$] += 1; .to_hash[Y$] ||= X$; .key?(X$); .fetch(X$); .fetch(Y$, X$); .fetch(I$) { it }; .delete(X$); .size; .empty?; .merge(H$); .dig(Y$, I$); .map { |p, q| [q, p] }; .each { |p, q| break q }; .sum { |_, q| q }; .transform_values { X$ }; .then { |table| table.each_key { table[n] = it } }",
  ),
  ...calls("E$", "<< X$; .add?(X$); .include?(X$); .delete(X$); .size; & E$; <= E$; .map { it }"),
  ...calls(
    "R$",
    "=== X$; .cover?(I$); .cover?(F$); .include?(I$); .sum; .map { it }; .step(2).first(3); .reverse_each { break it }",
  ),
  ...calls(
    "O$",
    ".x; .x = X$; == O$; < O$; .to_a; .to_h; [I$]; [Y$]; .with(y: X$); .dup; .clone.frozen?; .instance_variable_get(:@x); .instance_variable_set(:@z, X$); .instance_variable_defined?(Y$); .instance_exec(n) { [@x, it] }",
  ),
  ...calls(
    "X$",
    ".is_a?(K$); .instance_of?(K$); .respond_to?(Y$); .nil?; .frozen?; .class; .dup.freeze; .eql?(X$); != X$; .public_send(Y$); .send(:==, *A$); .then { |p, q| [p, q] }; .to_s; &.size",
  ),
  "K$ === X$",
  "[Box, Crate, Pair, Point][n % 4].new(X$)",
  "Integer(X$)",
  "Float(X$)",
  "Array(X$)",
  "String(X$)",
  "Math.sqrt(X$)",
  "Math.log(X$)",
  "[I$, F$, I$ * n].max",
  "[F$ * n, I$, X$].min",
  "Math.asin(F$)",
  "Math.atan2(X$, F$)",
  '"<#{X$}#{X$}>"',
  "p, q = X$; [q, p]",
  "p, *q = *X$; [q, p]",
  "case X$ when K$, R$ then 1 when S$, Y$ then 2 when *A$ then 3 end",
  "case X$; in [p, Integer => q] then [p, q]; in { x: 1.., y: } then y; in { a: } then a; in 0 then :zero; else :other end",
  "catch(Y$) { throw Y$, X$ }",
];

const SITES = 120;
const KINDS = Object.keys(VALUES);

/** Writes programs that call builtins with the operands that compiled code expects, and then with every other sort. */
export class BuiltinCallGenerator extends Choices {
  program() {
    const pools = KINDS.map((kind) => `${kind}: [${VALUES[kind].map((value) => `-> { ${value} }`).join(", ")}]`);
    const sites = Array.from({ length: SITES }, (_, index) => {
      const parameters = ["n"];
      const body = this.expand(this.pick(CALLS), 2, parameters);
      return `def site${index}(${parameters.join(", ")}) = (${body})`;
    });
    return `
      Pair, Point = Struct.new(:x, :y), Data.define(:x, :y)
      Text, List = Class.new(String), Class.new(Array)
      Table = Class.new(Hash) { def default(key) = [key] }
      class Box
        include Comparable
        attr_accessor :x
        def initialize(x) = @x = x
        def <=>(other) = x <=> other.x
        def inspect = "#{self.class}(#{instance_variables.map { instance_variable_get(it).inspect }.join})"
        alias to_s inspect
      end
      class Crate < Box
        def to_ary = [x, 2]
        def hash = 1
        def eql?(other) = other.is_a?(Crate)
      end
      POOLS = { ${pools.join(",\n")} }
      def operands(site, n)
        method(site).parameters.drop(1).each_with_index.map do |(_, name), at|
          pool = n > 110 && (n + at) % 3 == 0 ? POOLS.values[n % POOLS.size] : POOLS[name[0].upcase.to_sym]
          pool[(n * (at + 2) + n / 7) % (n < 40 ? 2 : n < 60 ? 3 : pool.size)].call
        end
      end
      ${sites.join("\n")}
      ${SITES}.times do |index|
        shown = Array.new(140) do |n|
          given = operands(:"site#{index}", n)
          [(send(:"site#{index}", n, *given) rescue $!.class), given].inspect.gsub(/0x\\h+/, "")
        end
        ARGV.empty? ? puts("site#{index} #{shown.join.sum(30)}") : (puts shown if ARGV[0] == index.to_s)
      end`;
  }

  private expand(template: string, depth: number, parameters: string[]): string {
    return template.replace(/([A-Z])\$/g, (_, given: string) => {
      const kind = given === "X" ? this.pick(KINDS) : given;
      const form = this.below(5);
      if (form === 0) return `(${this.pick(VALUES[kind])})`;
      if (form === 1 && depth > 0 && kind in DERIVED)
        return `(${this.expand(this.pick(DERIVED[kind]), depth - 1, parameters)})`;
      // Now and then the same object comes twice.
      const name = `${kind.toLowerCase()}${this.below(4)}`;
      if (!parameters.includes(name)) parameters.push(name);
      return name;
    });
  }
}
