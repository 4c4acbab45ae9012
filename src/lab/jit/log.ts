import { monotonicClock } from "../../host/clock.ts";
import { writeDirectly } from "../../host/process.ts";
import { writeNewFile } from "../../host/scratch-files.ts";
import type { JitObserver, Listing, Subject } from "../../jit/observer.ts";
import { labelOf } from "../../vm/backtrace.ts";
import type { Code } from "../../vm/code.ts";
import type { Op } from "../../vm/op.ts";
import type { JitLogOptions } from "../../vm/state.ts";
import { readableSource } from "./readable-source.ts";

const MAX_FILE_NAME = 80;

function placeOf(code: Code, line: number): string {
  return `${code.sequence.path}:${line} in '${labelOf(code)}'`;
}

function describe({ kind, code }: Subject): string {
  return `${placeOf(code, code.sequence.line)}${kind === "entry" ? "" : ` (${kind})`}`;
}

function count(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function table(title: string, counts: Map<string, number>): string[] {
  const rows = [...counts].sort(([, left], [, right]) => right - left);
  const total = rows.reduce((sum, [, times]) => sum + times, 0);
  return [`${title}: ${total}`, ...rows.map(([what, times]) => `${String(times).padStart(8)}  ${what}`)];
}

/** `--jit-verbose`, `--jit-stats` and `--jit-save-temps`. */
export class JitLog implements JitObserver {
  private readonly options: JitLogOptions;
  private readonly compilations: Map<string, number> = new Map();
  private readonly refusals: Map<string, number> = new Map();
  private readonly exits: Map<string, number> = new Map();
  private readonly discards: Map<string, number> = new Map();
  private startedAt: number = 0;
  private totalMs: number = 0;

  constructor(options: JitLogOptions) {
    this.options = options;
  }

  begin(): void {
    this.startedAt = monotonicClock.now();
  }

  compiled(subject: Subject, inlined: readonly Code[], listing: Listing): void {
    const ms = this.finish();
    const { directory } = this.options;
    const parts = [`compiled ${describe(subject)} in ${ms.toFixed(1)} ms`];
    count(this.compilations, subject.kind);
    if (inlined.length > 0) parts.push(`inlining ${[...new Set(inlined.map(labelOf))].join(", ")}`);
    if (directory !== null) {
      const name = labelOf(subject.code).replace(/\W+/g, "_").slice(0, MAX_FILE_NAME);
      parts.push(`saved as ${writeNewFile(directory, `${name}.js`, readableSource(describe(subject), listing))}`);
    }
    this.say(parts.join("; "));
  }

  refused(subject: Subject, why: string): void {
    this.finish();
    this.note(this.refusals, "left to the interpreter", subject, why);
  }

  exited(op: Op, why: string): void {
    count(this.exits, `${placeOf(op.owner, op.instruction.line)}: ${why}`);
  }

  discarded(subject: Subject, why: string): void {
    this.note(this.discards, "discarded", subject, why);
  }

  statistics(): string {
    return [
      `JIT time: ${this.totalMs.toFixed(1)} ms`,
      ...table("Functions compiled", this.compilations),
      ...table("Functions left to the interpreter", this.refusals),
      ...table("Exits to the interpreter", this.exits),
      ...table("Functions discarded", this.discards),
      "",
    ].join("\n");
  }

  private finish(): number {
    const ms = monotonicClock.now() - this.startedAt;
    this.totalMs += ms;
    return ms;
  }

  private note(counts: Map<string, number>, verb: string, subject: Subject, why: string): void {
    const text = `${describe(subject)}: ${why}`;
    count(counts, text);
    this.say(`${verb} ${text}`);
  }

  private say(text: string): void {
    if (this.options.verbose) writeDirectly(2, `JIT ${text}\n`);
  }
}
