import type { Literal, StringLiteral } from "./literal.ts";
import type { Sequence } from "./sequence.ts";

export const CallFlag = {
  /** The receiver is an implicit or literal `self`, so private methods may be called. */
  FCALL: 1,
  /** A bare name, which could have been a variable. */
  VCALL: 2,
  /** The last positional argument is an Array to spread. The callee never keeps or changes it. */
  ARGS_SPLAT: 4,
  /** The last argument is the keywords, which the call converts, or nil. The callee never keeps or changes it. */
  KW_SPLAT: 8,
  /** A `&block` value is on top of the arguments. It is not counted in `argc`. */
  ARGS_BLOCKARG: 16,
  /** A `super` without arguments. The compiler has pushed the method's parameters. */
  ZSUPER: 32,
  /** The splatted Array or Hash is a new one. Only listings show these. */
  ARGS_SPLAT_MUT: 64,
  KW_SPLAT_MUT: 128,
  /** Linked from `opt_newarray_send`, so the receiver is an Array literal. */
  ON_LITERAL: 256,
} as const;

/** What tracing can report just before an instruction. The bits are those of CRuby's public `RUBY_EVENT_*`. */
export const Event = {
  LINE: 0x1,
  CLASS: 0x2,
  END: 0x4,
  CALL: 0x8,
  RETURN: 0x10,
  B_CALL: 0x100,
  B_RETURN: 0x200,
  RESCUE: 0x4000,
} as const;

export interface Position {
  readonly line: number;
  readonly events?: number;
  /** On a branch that linking turned round. CRuby takes its own, and checks for interrupts, when this is not taken. */
  readonly inverted?: true;
  /** The byte offsets of the code to underline if this raises. Only a compilation that asks for them has these. */
  readonly spot?: Spot;
}

export type Range = readonly [start: number, end: number];

export interface Spot {
  readonly name: Range;
  readonly arguments?: Range | null;
  /** Each name of `A::B::C`, last first. */
  readonly constants?: readonly (readonly [name: string, range: Range])[];
}

/** The stack holds the receiver, the positional arguments, the keywords' values and then any block argument. */
export interface CallData {
  /** Empty for `invokesuper` and `invokeblock`. */
  readonly name: string;
  /** Counts keyword values, and counts a splat as one. */
  readonly argc: number;
  readonly flags: number;
  /** The names of the last `keywords.length` arguments, all distinct. Empty with either kind of splat. */
  readonly keywords: readonly string[];
}

/** The sends that have an instruction of their own, by method name. */
export const SPECIALIZED_SENDS = {
  opt_plus: { name: "+", argc: 1 },
  opt_minus: { name: "-", argc: 1 },
  opt_mult: { name: "*", argc: 1 },
  opt_div: { name: "/", argc: 1 },
  opt_mod: { name: "%", argc: 1 },
  opt_eq: { name: "==", argc: 1 },
  opt_neq: { name: "!=", argc: 1 },
  opt_lt: { name: "<", argc: 1 },
  opt_le: { name: "<=", argc: 1 },
  opt_gt: { name: ">", argc: 1 },
  opt_ge: { name: ">=", argc: 1 },
  opt_ltlt: { name: "<<", argc: 1 },
  opt_and: { name: "&", argc: 1 },
  opt_or: { name: "|", argc: 1 },
  opt_aref: { name: "[]", argc: 1 },
  opt_aset: { name: "[]=", argc: 2 },
  opt_length: { name: "length", argc: 0 },
  opt_size: { name: "size", argc: 0 },
  opt_empty_p: { name: "empty?", argc: 0 },
  opt_nil_p: { name: "nil?", argc: 0 },
  opt_succ: { name: "succ", argc: 0 },
  opt_not: { name: "!", argc: 0 },
  opt_regexpmatch2: { name: "=~", argc: 1 },
} as const;

export type SpecializedSend = keyof typeof SPECIALIZED_SENDS;

/** What `defined` asks about. Each pops one value, which only some use, and pushes true or nil. */
export type DefinedKind =
  | "gvar"
  | "cvar"
  /** A constant in the lexical scope. */
  | "const"
  /** A constant in the popped module. */
  | "const_from"
  /** A method of the popped receiver, of any visibility. */
  | "func"
  /** A method of the popped receiver that this scope may call with an explicit receiver. */
  | "method"
  | "yield"
  | "zsuper"
  /** `$1` or `$&`, named without the dollar sign. */
  | "ref";

type NoOperands = Record<never, never>;

/**
 * The instructions that the interpreter and the JIT run, with their operands. Names and meanings are YARV's; a comment shows the stack as `popped -> pushed`.
 * A `target` is an index into the sequence's instructions.
 */
export interface Operands extends Record<SpecializedSend | "opt_send_without_block", { call: CallData }> {
  nop: NoOperands;
  /** `index` counts from the start of the local table, and `level` counts enclosing scopes. */
  getlocal: { index: number; level: number };
  setlocal: { index: number; level: number };
  /** Key 0 is `$_`, 1 is `$~`, and each flip-flop of a method has one from 2. With key 1, `part` picks `$1` or `$&`. */
  getspecial: { key: number; part: number | "&" | "`" | "'" | "+" | null };
  setspecial: { key: number };
  getinstancevariable: { name: string };
  setinstancevariable: { name: string };
  getclassvariable: { name: string };
  setclassvariable: { name: string };
  /** `A::B` is ["A", "B"] and `::A` is ["", "A"]. */
  opt_getconstant_path: { path: readonly string[] };
  /** scope, allowNil -> value. A nil scope with a true `allowNil` is the lexical scope. */
  getconstant: { name: string };
  /** value, module -> */
  setconstant: { name: string };
  getglobal: { name: string };
  setglobal: { name: string };

  putnil: NoOperands;
  putself: NoOperands;
  /** Strings come out frozen and deduplicated. */
  putobject: { value: Literal };
  /** `vmcore` receives the `core#` methods; `cbase` is where `def` defines, and `const_base` where constants go. */
  putspecialobject: { kind: "vmcore" | "cbase" | "const_base" };
  putstring: { value: StringLiteral };
  putchilledstring: { value: StringLiteral };
  /** `"literal".freeze` and `-"literal"`. */
  opt_str_freeze: { value: StringLiteral; call: CallData };
  opt_str_uminus: { value: StringLiteral; call: CallData };
  /** strings... -> a new String */
  concatstrings: { count: number };
  /** value -> the value if it is a String, or else its `to_s` */
  objtostring: { call: CallData };
  /** value, converted -> `converted` if it is a String, or else the value's default description */
  anytostring: NoOperands;
  /** strings... -> Regexp */
  toregexp: { options: number; count: number };
  intern: NoOperands;
  newarray: { count: number };
  duparray: { values: readonly Literal[] };
  /** Keys and values alternate. */
  duphash: { pairs: readonly Literal[] };
  /**
   * value -> parts, converting with `to_ary`. The first element ends on top, above the rest Array if there is a `splat`.
   * With `post` it takes the last `count` elements, and the rest Array ends on top of them.
   */
  expandarray: { count: number; splat: boolean; post: boolean };
  /** array, value -> the same array, extended by the value's `to_a` */
  concattoarray: NoOperands;
  /** array, values... -> the same array */
  pushtoarray: { count: number };
  /** array, hash -> the same array, with the hash appended unless it is empty */
  pushtoarraykwsplat: NoOperands;
  /** value -> its `to_a`, as a new Array if `copy` */
  splatarray: { copy: boolean };
  /** value, block -> nil or the value's `to_hash`, block */
  splatkw: NoOperands;
  /** `count` is twice the number of pairs. */
  newhash: { count: number };
  newrange: { exclusive: boolean };

  pop: NoOperands;
  dup: NoOperands;
  dupn: { count: number };
  swap: NoOperands;
  opt_reverse: { count: number };
  /** Pushes the value `offset` below the top. */
  topn: { offset: number };
  /** Copies the top to `offset` below it. */
  setn: { offset: number };
  adjuststack: { count: number };

  defined: { kind: DefinedKind; name: string };
  /** -> true or nil */
  definedivar: { name: string };
  /** target, pattern -> result. `when` tests the pattern's own truth, and `array` tries each element of it. */
  checkmatch: { kind: "when" | "case" | "rescue"; array: boolean };
  /** -> whether the caller gave the keyword in local `index`. If not, the local becomes nil. */
  checkkeyword: { index: number };
  /** value -> boolean */
  checktype: { type: "array" | "hash" | "string" };

  /** base, superclass or nil -> the body's value. For a singleton class the base is the object. */
  defineclass: {
    name: string;
    body: Sequence;
    kind: "class" | "module" | "singleton";
    scoped: boolean;
    hasSuperclass: boolean;
  };
  /** Pushes nothing. */
  definemethod: { name: string; body: Sequence };
  /** object -> */
  definesmethod: { name: string; body: Sequence };

  send: { call: CallData; block: Sequence | null };
  /** self, arguments... -> result. With no block of its own it passes on the method's. */
  invokesuper: { call: CallData; block: Sequence | null };
  /** arguments... -> result */
  invokeblock: { call: CallData };
  /** Returns the top value, whatever is below it. */
  leave: NoOperands;
  /** value -> never. `break` and `return` leave a block; `rethrow` continues what a handler caught. */
  throw: { kind: "break" | "return" | "rethrow" };
  jump: { target: number };
  branchif: { target: number };
  branchunless: { target: number };
  branchnil: { target: number };
  /** Runs `body` as a block the first time, and pushes that result every time. */
  once: { body: Sequence };
}

export type Opcode = keyof Operands;

export type InstructionOf<Op extends Opcode> = {
  [Name in Op]: { readonly op: Name } & Position & Readonly<Operands[Name]>;
}[Op];

export type Instruction = InstructionOf<Opcode>;
