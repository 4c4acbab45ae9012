import type { CallData, DefinedKind, Operands, Position, SpecializedSend, Spot } from "./instruction.ts";
import type { Literal } from "./literal.ts";
import type { Parameters, SequenceKind } from "./sequence.ts";

// What the compiler emits, and what is listed and stored: CRuby's instructions in CRuby's arrangement.
// `link` prepares it for running.

/** A frozen Array or Hash may be an operand too, where the next instruction only reads it. */
export type Constant =
  | Literal
  | { readonly kind: "array"; readonly values: readonly Literal[] }
  | { readonly kind: "hash"; readonly pairs: readonly Literal[] };

// The meanings of operands that are plain numbers.

export const SpecialObject = { VMCORE: 1, CBASE: 2, CONST_BASE: 3 } as const;
export const ExpandFlag = { SPLAT: 1, POST: 2 } as const;
export const MatchType = { WHEN: 1, CASE: 2, RESCUE: 3, ARRAY: 4 } as const;
export const ClassFlag = { CLASS: 0, SINGLETON: 1, MODULE: 2, SCOPED: 8, HAS_SUPERCLASS: 16 } as const;
/** With `NO_ESCAPE` the target is a loop or a block of this frame, which the catch tables give. */
export const ThrowState = { RETHROW: 0, RETURN: 1, BREAK: 2, NEXT: 3, RETRY: 4, REDO: 5, NO_ESCAPE: 0x8000 } as const;
/** `opt_newarray_send`'s methods. The second `pack` takes `buffer:`. */
export const ArraySend = { MAX: 1, MIN: 2, HASH: 3, PACK: 4, PACK_BUFFER: 5, INCLUDE: 6 } as const;
export const SpecialKey = { LAST_LINE: 0, LAST_MATCH: 1, FIRST_FLIP_FLOP: 2 } as const;

/** The instructions that run just as they are. `instruction.ts` describes them. */
// prettier-ignore
type Unchanged =
  | SpecializedSend | "opt_send_without_block" | "invokeblock" | "objtostring" | "opt_str_freeze" | "opt_str_uminus"
  | "nop" | "getlocal" | "setlocal" | "setspecial" | "getglobal" | "setglobal"
  | "getinstancevariable" | "setinstancevariable" | "getclassvariable" | "setclassvariable"
  | "opt_getconstant_path" | "getconstant" | "setconstant"
  | "putnil" | "putself" | "putstring" | "putchilledstring" | "concatstrings" | "anytostring" | "toregexp" | "intern"
  | "newarray" | "duparray" | "duphash" | "concattoarray" | "pushtoarray" | "pushtoarraykwsplat"
  | "splatarray" | "splatkw" | "newhash" | "checktype"
  | "pop" | "dup" | "dupn" | "swap" | "opt_reverse" | "topn" | "setn" | "adjuststack"
  | "leave" | "jump" | "branchif" | "branchunless" | "branchnil";

type Call = { call: CallData; block: Bytecode | null };

export interface YarvOperands extends Pick<Operands, Unchanged> {
  getblockparam: Operands["getlocal"];
  getblockparamproxy: Operands["getlocal"];
  setblockparam: Operands["setlocal"];
  /** `type` is 0 for the variable itself, twice n for `$n`, and one more than twice the character's code for `$&`. */
  getspecial: { key: number; type: number };
  putobject: { value: Constant };
  putspecialobject: { type: number };
  expandarray: { count: number; flags: number };
  /** array, value -> a new Array */
  concatarray: Record<never, never>;
  newrange: { flags: number };
  /** value -> `result` or nil. Only some kinds have a name. */
  defined: { kind: DefinedKind; name: string; result: Literal };
  definedivar: { name: string; result: Literal };
  checkmatch: { flags: number };
  /** `keyword` counts the optional keywords. */
  checkkeyword: { keyword: number };
  defineclass: { name: string; body: Bytecode; flags: number };
  definemethod: { name: string; body: Bytecode };
  definesmethod: { name: string; body: Bytecode };
  once: { body: Bytecode };
  send: Call;
  invokesuper: Call;
  /** The local `...` is on top of the arguments, and is not counted in `argc`. */
  sendforward: Call;
  invokesuperforward: Call;
  throw: { state: number };

  /** May allocate in place of the class beneath the arguments. Otherwise it goes to `target`, which calls `new`. */
  opt_new: { call: CallData; target: number };
  /** subject -> nothing. It may skip the `===` tests that follow it. */
  opt_case_dispatch: { cases: readonly (readonly [key: Literal, target: number])[]; target: number };
  /** `count` includes the method's arguments. */
  opt_newarray_send: { count: number; method: number };
  opt_duparray_send: { values: readonly Literal[]; name: string; count: number };
  opt_ary_freeze: { values: readonly Literal[]; call: CallData };
  opt_hash_freeze: { pairs: readonly Literal[]; call: CallData };

  getlocal_WC_0: { index: number };
  getlocal_WC_1: { index: number };
  setlocal_WC_0: { index: number };
  setlocal_WC_1: { index: number };
  putobject_INT2FIX_0_: Record<never, never>;
  putobject_INT2FIX_1_: Record<never, never>;
  /** Two instructions in one. The first only pushes a value. */
  fused: { first: YarvInstruction; second: YarvInstruction };
}

export type YarvOpcode = keyof YarvOperands;

export type YarvInstructionOf<Op extends YarvOpcode> = {
  [Name in Op]: { readonly op: Name } & Position & Readonly<YarvOperands[Name]>;
}[Op];

export type YarvInstruction = YarvInstructionOf<YarvOpcode>;

/** Says where a frame goes on when something is thrown from the instructions in [start, end). */
export interface CatchRow {
  /** `block` is the `break` of the block that the last of those instructions passes. */
  readonly kind: "rescue" | "ensure" | "retry" | "break" | "next" | "redo" | "block";
  readonly start: number;
  readonly end: number;
  readonly target: number;
  /** The stack's depth at `target`, apart from the value of a `rescue`, `break` or `next`. */
  readonly depth: number;
  /** For `rescue` and `ensure`, an index into `handlers`. Otherwise -1. */
  readonly handler: number;
}

/** `plain` is the body of `once`. A `guard` is the handler that turns an exception within `defined?` into nil. */
export type BytecodeKind = SequenceKind | "plain" | "rescue" | "ensure" | "guard";

export type Span = readonly [line: number, column: number, endLine: number, endColumn: number];

/** One body of compiled Ruby, as immutable JSON that no VM owns. `Sequence` describes the fields that it shares. */
export interface Bytecode {
  readonly kind: BytecodeKind;
  readonly name: string;
  readonly path: string;
  readonly realPath: string | null;
  readonly line: number;
  readonly span: Span;
  /** Its name or its opening, in a compilation that asks for spots. */
  readonly spot?: Spot;
  readonly builtin: boolean;
  /** Whether a method has `yield`, `super` or `defined?(yield)`, in itself or in a block. */
  readonly passesBlockOn: boolean;
  /** As in CRuby, a hidden local follows the keywords, a handler has only `$!`, and `def f(...)` has only `...`. */
  readonly locals: readonly string[];
  readonly parameters: Parameters;
  readonly optionalEntries: readonly number[];
  /** Each optional keyword's default if it is a constant. The others have code. */
  readonly keywordDefaults: readonly (readonly [keyword: number, value: Literal])[];
  readonly instructions: readonly YarvInstruction[];
  /** Innermost first. */
  readonly catchTable: readonly CatchRow[];
  readonly handlers: readonly Bytecode[];
}

export function isHandler(kind: BytecodeKind): boolean {
  return kind === "rescue" || kind === "ensure" || kind === "guard";
}

/** Whether it is a method whose only parameter is `...`. */
export function isForwarder({ kind, locals }: Pick<Bytecode, "kind" | "locals">): boolean {
  return kind === "method" && locals[0] === "...";
}

/** The index of the first keyword's local. */
export function firstKeywordIndex({ lead, optional, rest, post }: Parameters): number {
  return lead + optional + Number(rest) + post;
}

/** The index of the hidden local that follows the keywords, or -1. */
export function keywordBitsIndex(parameters: Parameters): number {
  const { length } = parameters.keywords;
  return length === 0 ? -1 : firstKeywordIndex(parameters) + length;
}

/** How many locals the parameters take. */
export function parameterSize(parameters: Parameters): number {
  const named = Math.max(keywordBitsIndex(parameters) + 1, firstKeywordIndex(parameters));
  return named + Number(parameters.keywordRest === "collected") + Number(parameters.block);
}

/** The body that an instruction defines or passes. */
export function childOf(instruction: YarvInstruction): Bytecode | null {
  if ("body" in instruction) return instruction.body;
  return "block" in instruction ? instruction.block : null;
}

/** Its handlers, and then the bodies of its instructions. */
export function childrenOf({ handlers, instructions }: Bytecode): Bytecode[] {
  return handlers.concat(instructions.map(childOf).filter((child) => child !== null));
}

/** Visits the instructions that share a body's `self`: its own, and those of its handlers and blocks. */
export function forEachInstruction(bytecode: Bytecode, visit: (instruction: YarvInstruction) => void): void {
  for (const instruction of bytecode.instructions) {
    visit(instruction);
    if ("block" in instruction && instruction.block !== null) forEachInstruction(instruction.block, visit);
  }
  for (const handler of bytecode.handlers) forEachInstruction(handler, visit);
}

const SIMPLE_PUSH = /^(putobject|getlocal)/;
const SIMPLE_MOVE = /^(putobject|getlocal|setlocal|putstring$|putchilledstring$)/;

/** Whether the two may form a `fused` instruction. */
export function canFuse(first: string, second: string): boolean {
  return SIMPLE_PUSH.test(first) && SIMPLE_MOVE.test(second);
}

/** Works out `passesBlockOn`, for bytecode that was read from outside. */
export function withBlockUse(bytecode: Bytecode): Bytecode {
  let passesBlockOn = false;
  if (bytecode.kind !== "method") return bytecode;
  forEachInstruction(bytecode, (instruction) => {
    passesBlockOn ||=
      instruction.op.startsWith("invoke") || (instruction.op === "defined" && instruction.kind === "yield");
  });
  return { ...bytecode, passesBlockOn };
}
