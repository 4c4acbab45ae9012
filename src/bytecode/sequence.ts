import { type Bytecode, isForwarder } from "./bytecode.ts";
import type { Instruction } from "./instruction.ts";
import { type LinkedBody, linkBody } from "./link/layout.ts";
import type { LocalScope } from "./link/locals.ts";

export type SequenceKind = "main" | "top" | "class" | "method" | "block" | "eval";

/**
 * Parameters are the first locals, in this order:
 *
 *   lead... optional... rest post... keywords... keywordRest block
 *
 * A destructuring parameter takes one hidden local, which the sequence's first instructions expand.
 */
export interface Parameters {
  readonly lead: number;
  readonly optional: number;
  readonly rest: boolean;
  readonly post: number;
  /** Required keywords come first. Each optional one is tested with `checkkeyword`. */
  readonly keywords: readonly string[];
  readonly requiredKeywords: number;
  /** `forbidden` is `**nil`, which takes no local. */
  readonly keywordRest: "none" | "collected" | "forbidden";
  readonly block: boolean;
  /** A block written `|a,|`, which spreads a lone Array although it has one parameter. */
  readonly trailingComma: boolean;
}

/**
 * Handlers are part of the sequence that they protect, so a rescue costs no frame.
 * When one is taken, the stack is cut to `depth`, what was caught is pushed, and the frame goes on at `target`.
 * `rescue` catches exceptions. `ensure` also catches `break`, `return`, `throw` and a thread being killed.
 */
export interface CatchEntry {
  readonly kind: "rescue" | "ensure";
  /** Covers the instructions in [start, end). */
  readonly start: number;
  readonly end: number;
  readonly target: number;
  readonly depth: number;
}

/** While a frame is in [start, end), `$!` is the exception in its hidden local `index`, if that holds one. */
export interface HandlerRange {
  readonly start: number;
  readonly end: number;
  readonly index: number;
}

/**
 * Bytecode in the form that runs. It is immutable and no VM owns it. A body is linked when it is first needed, so a
 * method that is never called costs nothing.
 *
 * The JIT needs loops to be laid out header first: a backward jump's target is the only way into the
 * instructions between that target and the jump, apart from handlers.
 */
export class Sequence {
  readonly bytecode: Bytecode;
  /** For a block, where the locals around it were put. It is JSON, like the bytecode. */
  readonly outer: LocalScope | null;
  readonly kind: SequenceKind;
  /** A method's bare name, or a label such as `<main>` or `<class:Foo>`. Blocks and evals take theirs from outside. */
  readonly name: string;
  /** The file's name as backtraces show it. */
  readonly path: string;
  /** The file's real absolute path, or null for code that came from no file. */
  readonly realPath: string | null;
  readonly line: number;
  /** Prelude code, which looks and behaves like a C method. */
  readonly builtin: boolean;
  readonly parameters: Parameters;
  private linked: LinkedBody | null = null;

  constructor(bytecode: Bytecode, outer: LocalScope | null = null) {
    this.bytecode = bytecode;
    this.outer = outer;
    this.kind = bytecode.kind === "plain" ? "block" : (bytecode.kind as SequenceKind);
    this.name = bytecode.name;
    this.path = bytecode.path;
    this.realPath = bytecode.realPath;
    this.line = bytecode.line;
    this.builtin = bytecode.builtin;
    this.parameters = isForwarder(bytecode)
      ? { ...NO_PARAMETERS, rest: true, keywordRest: "collected", block: true }
      : bytecode.parameters;
  }

  private get body(): LinkedBody {
    return (this.linked ??= linkBody(this.bytecode, this.outer));
  }

  /** Hidden locals start with `%`. Anonymous parameters are `*`, `**` and `&`, and `it` is `%it`. */
  get locals(): readonly string[] {
    return this.body.locals;
  }

  get instructions(): readonly Instruction[] {
    return this.body.instructions;
  }

  /** Where to start when `n` optional arguments were given. Empty without optional parameters. */
  get optionalEntries(): readonly number[] {
    return this.body.optionalEntries;
  }

  /** Innermost first. */
  get catchTable(): readonly CatchEntry[] {
    return this.body.catchTable;
  }

  /** Innermost first. */
  get handlerRanges(): readonly HandlerRange[] {
    return this.body.handlerRanges;
  }
}

export const NO_PARAMETERS: Parameters = {
  lead: 0,
  optional: 0,
  rest: false,
  post: 0,
  keywords: [],
  requiredKeywords: 0,
  keywordRest: "none",
  block: false,
  trailingComma: false,
};

/** A body that does nothing. */
export const EMPTY_BYTECODE: Bytecode = {
  kind: "top",
  name: "",
  path: "",
  realPath: null,
  line: 0,
  span: [0, 0, -1, -1],
  builtin: false,
  passesBlockOn: false,
  locals: [],
  parameters: NO_PARAMETERS,
  optionalEntries: [],
  keywordDefaults: [],
  instructions: [
    { op: "putnil", line: 0 },
    { op: "leave", line: 0 },
  ],
  catchTable: [],
  handlers: [],
};
