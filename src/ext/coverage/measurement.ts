import type { Bytecode } from "../../bytecode/bytecode.ts";
import type { LineCoverage } from "../../core/loading/coverage.ts";
import { RArray } from "../../object/array.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { instrument } from "./instrument.ts";

/** `plain` gives a bare Array for each file, and `none` an empty Hash. */
export type Mode = "plain" | "lines" | "oneshot_lines" | "none";

interface CoveredFile {
  /** For each line, its counter if a statement starts there. */
  readonly counters: (number | null)[];
  /** In `oneshot_lines` mode, the lines that have run for the first time, in that order. */
  firstRuns: number[];
}

interface Counter {
  readonly file: CoveredFile;
  readonly line: number;
  count: number;
}

/** Code outlives the measurement that instrumented it, so no two measurements use the same number. */
let nextCounter = 0;

/** An eval may claim to start at any line, and the result has an element for each. */
const MAX_LINE = 10_000_000;

const NEWLINE = 0x0a;

function countLines(source: Uint8Array): number {
  return source.reduce((count, byte, at) => count + Number(byte === NEWLINE || at === source.length - 1), 0);
}

/** Everything between `Coverage.setup` and the result that stops it. */
export class Measurement implements LineCoverage {
  isRunning: boolean = false;
  private readonly coversEvals: boolean;
  private readonly mode: Mode;
  private readonly files: Map<string, CoveredFile> = new Map();
  private readonly counters: Map<number, Counter> = new Map();

  constructor(mode: Mode, coversEvals: boolean) {
    this.mode = mode;
    this.coversEvals = coversEvals;
  }

  /** Loading a file again starts its counts again, while an eval adds to them. */
  cover(bytecode: Bytecode, source: Uint8Array, firstLine: number): Bytecode {
    if (bytecode.kind === "eval" && !this.coversEvals) return bytecode;
    const lastLine = firstLine + countLines(source) - 1;
    if (lastLine > MAX_LINE) return bytecode;
    const known = bytecode.kind === "eval" ? this.files.get(bytecode.path) : undefined;
    const file = known ?? { counters: [], firstRuns: [] };
    this.files.set(bytecode.path, file);
    while (file.counters.length < lastLine) file.counters.push(null);
    return instrument(bytecode, (line) => this.counterAt(file, line));
  }

  count(number: number): void {
    const counter = this.isRunning ? this.counters.get(number) : undefined;
    if (counter === undefined) return;
    if (counter.count++ === 0 && this.mode === "oneshot_lines") counter.file.firstRuns.push(counter.line);
  }

  clear(): void {
    if (this.mode === "oneshot_lines") for (const file of this.files.values()) file.firstRuns = [];
    else for (const counter of this.counters.values()) counter.count = 0;
  }

  result(): RHash {
    const result = new RHash();
    for (const [path, file] of this.files) result.set(freeze(newString(path)), this.resultOf(file));
    return freeze(result);
  }

  private counterAt(file: CoveredFile, line: number): number {
    if (line < 1 || line > file.counters.length) return -1;
    const number = (file.counters[line - 1] ??= nextCounter++);
    if (!this.counters.has(number)) this.counters.set(number, { file, line, count: 0 });
    return number;
  }

  private resultOf({ counters, firstRuns }: CoveredFile): Value {
    const { mode } = this;
    if (mode === "none") return new RHash();
    const counts = counters.map((number) => (number === null ? null : this.counters.get(number)!.count));
    const lines = mode === "oneshot_lines" ? new RArray(firstRuns.slice()) : freeze(new RArray(counts));
    return mode === "plain" ? lines : symbolHash([symbol(mode)], [lines]);
  }
}
