import type { Result } from "../object/result.ts";
import type { Code } from "../vm/code.ts";
import { vm } from "../vm/state.ts";
import { pollOnReturn } from "../vm/unwind.ts";
import type { Exit } from "./exits.ts";
import type { ConstantPool } from "./linker.ts";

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
  wrap(body: string, code: Code): string {
    const ref = (value: object): string => this.pool.nameOf(value);
    // A builtin that calls a block does not mark its own work again.
    const unmark = vm.sampler !== null && code.parent !== null ? `${ref(vm.sampler.mark)}[0] = 0;\n` : "";
    const returning = `var result;\nRETURN: {\n${body}\n}\n${unmark}return ${this.pollIsDue} ? ${ref(pollOnReturn)}(result, ${ref(code)}) : result;`;
    if (this.sharedWidth < 0) return returning;
    const saved = Array.from({ length: this.sharedWidth }, (_, position) => `, x${position}`).join("");
    return `var exit${saved};\nEXIT: {\n${returning}\n}\nreturn ${ref(this.stubs)}[exit](${this.leading}${saved});`;
  }
}
