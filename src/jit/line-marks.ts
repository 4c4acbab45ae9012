import type { Op } from "../vm/op.ts";
import type { Sampler } from "../vm/state.ts";
import type { Builder } from "./builder.ts";

/** A mark costs about as much as an addition, so work of less than this many shares the mark before it. */
const WORTH_A_MARK = 4;
/** A call of a helper, an allocation or a division. */
const SLOW_STATEMENT = /^(?!if |return |\{).*(\w\(| [%/] )/;
const QUICK_STATEMENT = /^v\d+\S* = /;

function weightOf(statement: string): number {
  return SLOW_STATEMENT.test(statement) ? WORTH_A_MARK : Number(QUICK_STATEMENT.test(statement));
}

/** Instructions that follow one another on one line of one activation. */
interface Stretch {
  readonly ops: readonly Op[];
  readonly activation: string;
  readonly line: number;
  /** The line of JavaScript that is reserved for its mark. */
  readonly opening: number;
}

/** For the profiler, makes compiled code store which line it is on, where the timer thread can read it. */
export class LineMarks {
  private readonly b: Builder;
  private readonly sampler: Sampler;
  private stretch: Stretch | null = null;
  private unmarkedWeight: number = 0;
  /** Room before the function or the loop that has just begun. Its first work is marked there, however light. */
  private entrance: number | null;

  constructor(b: Builder, sampler: Sampler) {
    this.b = b;
    this.sampler = sampler;
    this.entrance = b.reserve();
  }

  /** Call before compiling an instruction. The prelude's work is left to whichever line ran last. */
  step(): void {
    const { b, stretch } = this;
    const { code, key } = b.activation;
    const { line } = b.op.instruction;
    if (stretch?.activation === key && stretch.line === line) return;
    this.end();
    if (code.sequence.builtin) return;
    const ops = b.state!.frames.map(({ activation, pc }) => activation.code.ops[pc]);
    this.stretch = { ops, activation: key, line, opening: b.reserve() };
  }

  beforeLoop(): void {
    this.end();
    this.entrance = this.b.reserve();
  }

  /** Call at a call, and wherever paths meet. */
  end(): void {
    const { b, stretch, sampler, entrance } = this;
    this.stretch = null;
    if (stretch === null || b.mustRetry) return;
    const weight = b.lines.slice(stretch.opening).reduce((sum, statement) => sum + weightOf(statement), 0);
    if (weight === 0) return;
    this.unmarkedWeight += weight;
    const at = this.unmarkedWeight >= WORTH_A_MARK ? stretch.opening : entrance;
    if (at === null) return;
    b.lines[at] = `${b.ref(sampler.mark)}[0] = ${sampler.markOf(stretch.ops)};`;
    this.unmarkedWeight = 0;
    this.entrance = null;
  }
}
