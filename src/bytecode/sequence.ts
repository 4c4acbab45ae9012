import type { Instruction } from "./instruction.ts";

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
  /** Where to start when `n` optional arguments were given. Empty without optional parameters. */
  readonly optionalEntries: readonly number[];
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
 * Compiled Ruby, as immutable JSON that no VM owns.
 *
 * The JIT needs loops to be laid out header first: a backward jump's target is the only way into the
 * instructions between that target and the jump, apart from handlers.
 */
export interface Sequence {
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
  /** Hidden locals start with `%`. Anonymous parameters are `*`, `**` and `&`, and `it` is `%it`. */
  readonly locals: readonly string[];
  readonly parameters: Parameters;
  readonly instructions: readonly Instruction[];
  /** Innermost first. */
  readonly catchTable: readonly CatchEntry[];
  /** Innermost first. */
  readonly handlerRanges: readonly HandlerRange[];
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
  optionalEntries: [],
  trailingComma: false,
};
