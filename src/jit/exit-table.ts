import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { vm } from "../vm/state.ts";
import { pollOnReturn } from "../vm/unwind.ts";
import type { Exit } from "./exits.ts";
import type { ConstantPool } from "./linker.ts";
import type { Unit } from "./unit.ts";

/** How many values a continuation's frame holds, and the expressions that are known to equal them. */
export interface Restored {
  readonly count: number;
  readonly expressions: (string | undefined)[];
  /** The variables read from the frame, and the lines that do so. A stub reads them there again, so no exit keeps one alive. */
  readonly loads: Map<string, { readonly index: number; readonly line: number }>;
}

type Stub = (...values: unknown[]) => Result;

/**
 * The ways out of one compiled function.
 *
 * V8 leaves out a call that has never run, and reoptimizes the function when it first does. That suits a guard,
 * so each has a call of its own. An unwinding may pass any call or loop, and a program with a dozen of them spent
 * a third of its time being reoptimized, so those share one call at the function's end. So do the returns.
 */
export class ExitTable {
  private readonly pool: ConstantPool;
  /** Each is generated on first use. */
  private readonly stubs: Stub[] = [];
  private readonly dispatch: (index: number, ...values: unknown[]) => Result;
  restored: Restored | null = null;
  private sharedWidth: number = -1;

  constructor(pool: ConstantPool) {
    const deoptimize = (index: number, ...values: unknown[]): Result => this.stubs[index](...values);
    this.pool = pool;
    this.dispatch = deoptimize;
  }

  /** What every stub takes first. */
  get leading(): string {
    return this.restored === null ? "d" : "d, packed";
  }

  /** The statement that takes this exit. */
  add(exit: Exit): string {
    const { stubs } = this;
    const index = stubs.length;
    stubs.push((...values) => (stubs[index] = exit.compile())(...values));
    if (exit.reason === "guess")
      return `return ${this.pool.nameOf(this.dispatch)}(${[`${index}, ${this.leading}`, ...exit.variables].join(", ")});`;
    this.sharedWidth = Math.max(this.sharedWidth, exit.variables.length);
    return `{ ${exit.variables.map((name, position) => `x${position} = ${name}; `).join("")}exit = ${index}; break EXIT; }`;
  }

  /** The statement that returns a value. */
  static returning(value: string): string {
    return `{ result = ${value}; break RETURN; }`;
  }

  /** The test for whether to poll. */
  get ticksRunOut(): string {
    return `--${this.pool.nameOf(vm)}.ticks < 0`;
  }

  /** A sample must be taken before the function that it fell in has left the stack. */
  private get pollIsDue(): string {
    return this.ticksRunOut + (vm.sampler === null ? "" : ` || ${this.pool.nameOf(vm.sampler.due)}[0] !== 0`);
  }

  /** Puts the shared endings around a function's body. */
  wrap(body: string, { code, kind }: Unit): string {
    const ref = (value: object): string => this.pool.nameOf(value);
    // A builtin that calls a block does not mark its own work again.
    const unmark = vm.sampler !== null && code.parent !== null ? `${ref(vm.sampler.mark)}[0] = 0;\n` : "";
    const returned = `var result;\nRETURN: {\n${body}\n}\n${unmark}`;
    const polling = `${returned}return ${this.pollIsDue} ? ${ref(pollOnReturn)}(result, ${ref(code)}) : result;`;
    if (this.sharedWidth < 0) return polling;
    const saved = Array.from({ length: Math.max(this.sharedWidth, 1) }, (_, position) => `, x${position}`).join("");
    const leaving = (inside: string, call: string): string =>
      `var exit${saved};\nEXIT: {\n${inside}\n}\nreturn ${call}${this.leading}${saved});`;
    if (kind !== "entry") return leaving(polling, `${ref(this.stubs)}[exit](`);
    // An entry may not be unwound until long after V8 has optimized it. Its polls keep the same call in use until then.
    const index = this.stubs.push((_depth, result) => pollOnReturn(result as Value, code)) - 1;
    return leaving(
      `${returned}if (!(${this.pollIsDue})) return result;\nx0 = result; exit = ${index};`,
      `${ref(this.dispatch)}(exit, `,
    );
  }
}
