import { Choices } from "./choices.ts";

/** Writes Ruby programs that end, print a digest of all they compute, and lean on every guess that the JIT makes. */
export class ProgramGenerator extends Choices {
  private methodIndex = 0;
  private loopCount = 0;

  program() {
    const methods = Array.from({ length: METHODS }, (_, index) => this.method(index));
    const replacement = this.method(this.below(METHODS - 1));
    return `
      WIDE = [${WIDE.join(", ")}]
      ODD = [nil, 1.5, -0.0, :a, 2**70, -3, [1, 2], false]
      class Subject
        attr_accessor :x
        def initialize(x) = x.odd? ? (@x = x; @y = 1) : (@y = 2; @x = x)
        def tame(v) = v.is_a?(Integer) && v.bit_length > 200 ? v % 1001 : v.is_a?(Array) && v.flatten.size > 6 ? 6 : v
        def twice(v) = [yield(v, 1), yield([2, v])].last
        def guarded = begin yield; ensure @count = (@count || 0) + 1 end
        def pass(*args, **options, &block) = m0(*args, **options, &block)
        def pause(v) = Fiber.yield(v)
        def relay(v) = (REQUESTS << [self, v]; REPLIES.pop)
        def same(v) = v
        def list(*v) = v.size
        def grow(n) = (i = 0; (n = n.even? ? n >> 1 : n * 3 + 1) while (i += 1) < 9; n)
        ${methods.join("\n")}
      end
      class Heir < Subject
        def m0(...) = super
      end
      subjects = [Subject.new(1), Subject.new(2), Heir.new(3), *Array.new(9) { Class.new(Subject).new(it) }]
      REQUESTS, REPLIES = Queue.new, Queue.new
      # Another thread changes an object, and then a method, while compiled code waits for it.
      Thread.new do
        (1..).each do |count|
          subject, value = REQUESTS.pop
          subject.instance_variable_set(:@late, count) if count == 250
          subject.define_singleton_method(:same) { [it] } if count == 450
          REPLIES << value
        end
      end
      digest = 0
      ${ROUNDS}.times do |round|
        Subject.class_eval { ${replacement} } if round == ${ROUNDS - 100}
        a = round < 350 ? round % 9 + 1 : round < 500 ? WIDE[round % WIDE.size] : ODD[round % ODD.size]
        subject = subjects[round < 300 ? 0 : round % ${this.pick([3, 3, 12])}]
        subject.x = round % 5
        fiber = Fiber.new do
          [subject.m${METHODS - 1}(a, round % 4) { |v| v }, subject.m${METHODS - 2}(round % 6, a, k: 2) { break 9 }]
        rescue StandardError => error
          [error.class, error.backtrace_locations.select { it.label.match?(/#m[0-9]/) }.map(&:lineno)]
        end
        digest = (digest * 31 + fiber.resume(round).inspect.sum) % 1000000007 while fiber.alive?
        puts digest if round % 25 == 24
      end`;
  }

  private method(index: number) {
    this.methodIndex = index;
    const parameters = this.pick([
      "a, b = 3, k: 1",
      "a, b = a, *r, k: b",
      "a, b = 2, k: 5, **o",
      "a, b = 1, k: 0, &blk",
    ]);
    return `def m${index}(${parameters})\nc = 1\nd = 0.5\n${this.statements(3, false)}\n[${this.value(2)}, c, d].${this.pick(["first", "first", "itself"])}\nend`;
  }

  private statements(depth: number, inLoop: boolean) {
    return Array.from({ length: 1 + this.below(3) }, () => this.statement(depth, inLoop)).join("\n");
  }

  private statement(depth: number, inLoop: boolean): string {
    const body = (loop = inLoop) => this.statements(depth - 1, loop);
    const simple = [
      () => `${this.pick(["a", "b", "c", "@x", "@y", "self.x"])} = tame(${this.value(3)})`,
      () => `c = ${this.value(2)} & ${this.pick(["255", "0xffffffff", "0xffffffffffffffff"])}`,
      () => `d = d * 0.5 + ${this.value(1)}`,
      () => `d = ${this.value(1)} if ${this.condition()}`,
      () => `b, c = ${this.pick(["c, b", "[c, 2]", "*[b, 1, 2]"])}`,
      () => `${inLoop ? this.pick(["break", "next", "return"]) : "return"} ${this.variable()} if ${this.condition()}`,
    ];
    if (depth === 0 || this.below(2) === 0) return this.pick(simple)();
    const counter = `i${this.loopCount++}`;
    return this.pick([
      () => `if ${this.condition()}\n${body()}\nelse\n${body()}\nend`,
      () => `${counter} = 0\nwhile (${counter} += 1) < 4\n${body(true)}\nend`,
      () =>
        `${this.pick(["3.times", "[1, c].each", "(1..2).each", "2.downto(1)", "[2, 1].sort_by"])} do |k|\n${body(true)}\n1\nend`,
      () => `c = tame(twice(b) do |k, _|\n${body(true)}\nk\nend)`,
      () => `guarded do\n${body(true)}\nend`,
      () => `begin\n${body()}\nrescue ZeroDivisionError, TypeError, NoMethodError\n${body()}\nend`,
      () => `begin\n${body()}\nensure\nc = 2\nend`,
      () => `-> do\n${body(true)}\nend.call`,
    ])();
  }

  private variable() {
    return this.pick(["a", "a", "b", "c", "c", "k", "@x", "@y", "x"]);
  }

  private condition() {
    return this.pick([
      () => `${this.value(1)} ${this.pick(["<", ">=", "==", "!="])} ${this.value(1)}`,
      () => `${this.variable()}.${this.pick(["odd?", "nil?", "is_a?(Float)"])}`,
      () => `d > ${this.variable()}`,
    ])();
  }

  private value(depth: number): string {
    if (depth === 0)
      return this.below(3) > 0 ? this.variable() : this.pick(["1", "2", "7", "-3", "31", "1000003", this.pick(WIDE)]);
    const operand = () => this.value(depth - 1);
    const binary = () => `(${operand()} ${this.pick(["+", "+", "-", "*", "%", "/", "&", "|", "^"])} ${operand()})`;
    const callee = this.methodIndex === 0 ? null : this.pick([`m${this.below(this.methodIndex)}`, "pass"]);
    const args = () =>
      this.pick([
        operand(),
        `${operand()}, k: ${operand()}`,
        `*[${operand()}, 2]`,
        `1, **{ k: ${operand()} }`,
        `2, **{ k: ${operand()} }.dup`,
      ]);
    return this.pick([
      binary,
      binary,
      binary,
      operand,
      () => `(${operand()} ${this.pick(["<<", ">>"])} ${this.pick(["1", "5", "31", "33", "(x.hash * 0 + 3)"])})`,
      () => `(${this.condition()} ? ${operand()} : ${operand()})`,
      () => `[${operand()}, ${operand()}]${this.pick([".last", "[0]", ".max", ".size"])}`,
      () => `${this.pick(["relay", "same", "grow", "~"])}(${operand()})`,
      () => `send(%i[same tame itself][c == 1 ? 0 : x == 2 ? 1 : 0], ${operand()})`,
      () => `list(*([${operand()}] * (x.hash * 0 + (c == 1 ? 1 : 2))))`,
      () =>
        `((${operand()})${this.pick([".divmod(7)[0]", ".divmod(c)[1]", "[3]", " % 2**32", " % 2**64", " % 16", " <=> d"])})`,
      () => `(block_given? ? yield(${operand()}) : 4)`,
      () =>
        callee === null
          ? `pause(${operand()})`
          : `${callee}(${args()})${this.pick(["", " { |v| c = v }", " { break 5 }"])}`,
    ])();
  }
}

const METHODS = 5;
const ROUNDS = 700;
const WIDE = ["2147483647", "2147483648", "4294967295", "-2147483648", "9007199254740991", "-9007199254740991", "0"];
