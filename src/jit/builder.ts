import type { Assumption } from "../object/assumption.ts";
import { RFloat } from "../object/float.ts";
import { UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { Kind } from "../vm/call-site.ts";
import type { Op } from "../vm/op.ts";
import { vm } from "../vm/state.ts";
import { ExitTable } from "./exit-table.ts";
import { Exit, type ExitReason } from "./exits.ts";
import type { LoopVariable } from "./loops.ts";
import { LineMarks } from "./line-marks.ts";
import { ConstantPool } from "./linker.ts";
import { type Activation, type FrameState, State } from "./state.ts";
import { ANY, Tag, type Type, rangeOfKinds, withoutShapes } from "./types.ts";
import type { Unit } from "./unit.ts";
import { Constant, Double, MaybeDouble, Val, Virtual, VirtualBlock, literalOf } from "./values.ts";

const LINES_FOR_COPIES = 700;

/** Thrown for code that must stay in the interpreter. */
export class Unsupported {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

/**
 * What earlier passes found out. A pass assumes the best, notes here whatever proves it wrong, and is
 * run again until it notes nothing. Hints only grow, so that ends.
 */
export class Hints {
  /** The origins of objects that must be allocated. */
  readonly allocated: Set<string> = new Set();
  /** The activations that need a real Env. */
  readonly environments: Set<string> = new Set();
  /** The methods that are better called, since there is no room to inline their blocks as well. */
  readonly called: Set<string> = new Set();
  /** The share of the usual budgets that may be spent, which drops when the result is too large for V8 to optimize. */
  thrift: number = 1;
  /** The slots that each loop changes. */
  readonly loops: Map<string, Map<number, LoopVariable>> = new Map();
}

/** One pass of one compilation: the JavaScript so far, and the State at its end. */
export class Builder {
  readonly unit: Unit;
  readonly hints: Hints;
  readonly pool: ConstantPool = new ConstantPool();
  readonly lines: string[] = [];
  /** The line at which each instruction's code starts. */
  readonly marks: { readonly line: number; readonly op: Op; readonly level: number }[] = [];
  readonly exits: ExitTable = new ExitTable(this.pool);
  readonly assumptions: Set<Assumption> = new Set();
  readonly lineMarks: LineMarks | null = vm.sampler && new LineMarks(this, vm.sampler);
  /** Null where the code cannot be reached. */
  state: State | null = new State([], new Map());
  mustRetry: boolean = false;
  makesCalls: boolean = false;
  /** How many calls and loops there have been. */
  detours: number = 0;
  variableCount: number = 0;
  inlinedSize: number = 0;
  readonly nil: Constant;
  readonly absent: Constant;
  private labelCount: number = 0;
  private readonly constants: Map<Value | undefined, Constant> = new Map();

  constructor(unit: Unit, hints: Hints) {
    this.unit = unit;
    this.hints = hints;
    this.nil = this.constant(null);
    this.absent = this.constant(undefined);
  }

  get frame(): FrameState {
    const frames = this.state!.frames;
    return frames[frames.length - 1];
  }

  get activation(): Activation {
    return this.frame.activation;
  }

  get op(): Op {
    const { activation, pc } = this.frame;
    return activation.code.ops[pc];
  }

  /** Names the current instruction within the compilation. */
  get position(): string {
    const { activation, pc } = this.frame;
    return `${activation.key}@${pc}`;
  }

  /** Whether guesses here have failed often enough that the code must handle everything. */
  get cautious(): boolean {
    return this.unit.history.isCautiousAt(this.position);
  }

  /** Whether a call may still be compiled several times over, for each thing that it has met. */
  get hasRoomForCopies(): boolean {
    return this.lines.length < LINES_FOR_COPIES * this.hints.thrift;
  }

  emit(line: string): void {
    this.lines.push(line);
  }

  /** Leaves room for a line that is known later. */
  reserve(): number {
    return this.lines.push("") - 1;
  }

  variable(): string {
    return `v${this.variableCount++}`;
  }

  label(): string {
    return `L${this.labelCount++}`;
  }

  /** The name under which generated code knows an object of the runtime. */
  ref(object: object | symbol | string): string {
    return this.pool.nameOf(object);
  }

  /** Evaluates an expression once, into a new variable. */
  temporary(expression: string): string {
    const name = this.variable();
    this.emit(`${name} = ${expression};`);
    return name;
  }

  value(expression: string, type: Type = ANY): Val {
    const value = new Val(this.temporary(expression), withoutShapes(type));
    if (type.shapes !== null) this.state!.facts.set(value, type);
    return value;
  }

  double(expression: string): Double {
    return new Double(this.temporary(expression));
  }

  constant(value: Value | undefined): Constant {
    let constant = this.constants.get(value);
    if (constant === undefined) {
      const plain =
        typeof value === "number" && value < 0 ? `(${value})` : typeof value === "bigint" ? `(${value}n)` : null;
      const js = typeof value === "object" && value !== null ? this.ref(value) : (plain ?? String(value));
      this.constants.set(value, (constant = new Constant(js, value)));
    }
    return constant;
  }

  typeOf(value: Val): Type {
    return this.state!.typeOf(value);
  }

  push(value: Val): void {
    this.frame.slots.push(value);
  }

  pop(): Val {
    return this.frame.slots.pop()!;
  }

  /** The top `count` operands, which stay there so that a guard can still restart the instruction. */
  peek(count: number): Val[] {
    const slots = this.frame.slots;
    return slots.slice(slots.length - count);
  }

  drop(count: number): void {
    this.frame.slots.length -= count;
  }

  /** An expression for the value as the rest of the runtime represents it. */
  box(value: Val): string {
    if (value instanceof Double) return `new ${this.ref(RFloat)}(${value.js})`;
    if (value instanceof MaybeDouble) {
      return `(${value.js} === undefined ? new ${this.ref(RFloat)}(${value.double}) : ${value.js})`;
    }
    if (!(value instanceof Virtual)) return value.js;
    this.hints.allocated.add(value.origin);
    if (value instanceof VirtualBlock) this.environmentOf(value.literal.home);
    this.mustRetry = true;
    return "undefined";
  }

  boxAll(values: readonly Val[]): string {
    return values.map((value) => this.box(value)).join(", ");
  }

  /** An expression for the raw number in a value that is known to be a Float. */
  unbox(value: Val): string {
    if (value instanceof Double) return value.js;
    if (value instanceof MaybeDouble) return `(${value.js} === undefined ? ${value.double} : ${value.js}.value)`;
    if (!(value instanceof Constant)) return `${value.js}.value`;
    const number = (value.value as RFloat).value;
    return Object.is(number, -0) ? "(-0)" : `(${number})`;
  }

  /** Reads a property of a value that may be nil. */
  property(value: Val, name: string): string {
    const mayBeMissing = this.typeOf(value).tags & Tag.Nil || value instanceof MaybeDouble;
    return `(${value instanceof Virtual ? this.box(value) : value.js})${mayBeMissing ? "?." : "."}${name}`;
  }

  /** The variable that holds an activation's Env, which needs those around it too. */
  environmentOf(activation: Activation): string {
    if (activation.env !== null) return activation.env;
    for (let outer: Activation | undefined = activation; outer; outer = literalOf(outer.closure)?.home) {
      this.hints.environments.add(outer.key);
    }
    this.mustRetry = true;
    return "undefined";
  }

  assume(assumption: Assumption): void {
    this.assumptions.add(assumption);
  }

  /** A statement that packs the current State and leaves the compiled function. */
  exit(reason: ExitReason, why: string = "a rare case"): string {
    if (this.mustRetry) return "";
    return this.exits.add(new Exit(this, reason, why));
  }

  /** Lets the interpreter run the current instruction unless `condition` holds. `why` says what it means if not. */
  guard(condition: string, why: string = "an operand outside the fast path"): void {
    if (condition !== "true") this.emit(`if (!(${condition})) ${this.exit("guess", why)}`);
  }

  /** The same for a guess about an Integer's size. */
  guardSize(condition: string): void {
    const { narrowing } = this.activation;
    if (narrowing === null) this.guard(condition, "an Integer outside the range seen so far");
    else this.when(condition === "true" ? "false" : `!(${condition})`, narrowing);
  }

  /** The Fixnums to expect where a profile has seen `kinds`. */
  expectedRange(kinds: number): Type {
    return rangeOfKinds(this.activation.narrowing === null ? kinds : kinds & ~(Kind.Unsigned | Kind.Wide));
  }

  /** Lets the interpreter run the current instruction, and ends this path. */
  leave(reason: ExitReason, why?: string): void {
    this.emit(this.exit(reason, why));
    this.state = null;
  }

  /** Calls something that may run Ruby code. The instruction has dropped its operands. */
  call(expression: string, type: Type = ANY): Val {
    this.lineMarks?.end();
    const name = this.temporary(expression);
    this.makesCalls = this.state!.hasCalled = true;
    this.detours++;
    this.emit(`if (${name} === ${this.ref(UNWIND)}) ${this.exit("unwind")}`);
    this.forgetShapes();
    return new Val(name, type);
  }

  /** Any Ruby code may add a variable to an object, freeze it or give it a singleton class, though few shapes see that. */
  forgetShapes(): void {
    const { facts } = this.state!;
    for (const [value, type] of facts) {
      if (type.shapes === null) continue;
      if (type.shapes.every((shape) => shape.permanence !== null))
        type.shapes.forEach((shape) => this.assume(shape.permanence!));
      else facts.set(value, withoutShapes(type));
    }
  }

  /** Generates `body` for when `condition` holds. It must end its path, and the code after it is the other case. */
  when(condition: string, body: () => void): void {
    if (condition === "false") return;
    if (condition === "true") return body();
    const otherwise = this.state!;
    this.state = otherwise.clone();
    this.emit(`if (${condition}) {`);
    body();
    this.emit("}");
    this.state = otherwise;
  }
}
