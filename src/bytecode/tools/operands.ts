import type { YarvInstruction, YarvOpcode } from "../bytecode.ts";
import { type CallData, CallFlag, type DefinedKind, Event, SPECIALIZED_SENDS } from "../instruction.ts";

// Each instruction's operands in CRuby's order. The listing, `to_a`, the binary form and the verifier all go by this.

// prettier-ignore
export type OperandKind =
  | "count" | "boolean" | "name" | "local" | "offset" | "call" | "body" | "block"
  | "constant" | "literal" | "string" | "values" | "pairs" | "path" | "cases" | "type" | "definedKind" | "definedName"
  // These have no field. CRuby keeps a cache there, or something that follows from the rest.
  | "variableCache" | "classVariableCache" | "onceCache" | "keywordBits" | "equalsCall";

export type Operand = readonly [kind: OperandKind, field?: string];

/** No count, index or flag is larger. */
export const MAX_COUNT = 2 ** 31 - 1;

const COUNT: Operand = ["count", "count"];
const NAME: Operand = ["name", "name"];
const CALL: Operand = ["call", "call"];
const BODY: Operand = ["body", "body"];
const FLAGS: Operand = ["count", "flags"];
const TARGET: Operand = ["offset", "target"];
const LOCAL: Operand = ["local", "index"];
const STRING: Operand = ["string", "value"];
const VALUES: Operand = ["values", "values"];
const PAIRS: Operand = ["pairs", "pairs"];
const RESULT: Operand = ["literal", "result"];

// prettier-ignore
const GROUPS: readonly (readonly [opcodes: string, ...operands: Operand[]])[] = [
  ["nop putnil putself anytostring intern pushtoarraykwsplat concatarray concattoarray splatkw pop dup swap leave"],
  ["putobject_INT2FIX_0_ putobject_INT2FIX_1_"],
  ["getlocal setlocal getblockparam setblockparam getblockparamproxy", LOCAL, ["count", "level"]],
  ["getlocal_WC_0 getlocal_WC_1 setlocal_WC_0 setlocal_WC_1", LOCAL],
  ["getspecial", ["count", "key"], ["count", "type"]],
  ["setspecial", ["count", "key"]],
  ["getinstancevariable setinstancevariable", NAME, ["variableCache"]],
  ["getclassvariable setclassvariable", NAME, ["classVariableCache"]],
  ["getconstant setconstant getglobal setglobal", NAME],
  ["opt_getconstant_path", ["path", "path"]],
  ["putobject", ["constant", "value"]],
  ["putspecialobject", ["count", "type"]],
  ["putstring putchilledstring", STRING],
  ["opt_str_freeze opt_str_uminus", STRING, CALL],
  ["concatstrings newarray pushtoarray newhash dupn opt_reverse adjuststack", COUNT],
  ["toregexp", ["count", "options"], COUNT],
  ["duparray", VALUES],
  ["duphash", PAIRS],
  ["opt_ary_freeze", VALUES, CALL],
  ["opt_hash_freeze", PAIRS, CALL],
  ["opt_duparray_send", VALUES, NAME, COUNT],
  ["opt_newarray_send", COUNT, ["count", "method"]],
  ["expandarray", COUNT, FLAGS],
  ["splatarray", ["boolean", "copy"]],
  ["newrange checkmatch", FLAGS],
  ["topn setn", ["count", "offset"]],
  ["defined", ["definedKind", "kind"], ["definedName", "name"], RESULT],
  ["definedivar", NAME, ["variableCache"], RESULT],
  ["checkkeyword", ["keywordBits"], ["count", "keyword"]],
  ["checktype", ["type", "type"]],
  ["defineclass", NAME, BODY, FLAGS],
  ["definemethod definesmethod", NAME, BODY],
  ["send sendforward invokesuper invokesuperforward", CALL, ["block", "block"]],
  [`opt_send_without_block invokeblock objtostring ${Object.keys(SPECIALIZED_SENDS).join(" ")}`, CALL],
  ["opt_neq", ["equalsCall"], CALL],
  ["opt_new", CALL, TARGET],
  ["throw", ["count", "state"]],
  ["jump branchif branchunless branchnil", TARGET],
  ["once", BODY, ["onceCache"]],
  ["opt_case_dispatch", ["cases", "cases"], TARGET],
];

/** All but `fused`, which has the operands of its two parts. */
export const OPERANDS: ReadonlyMap<string, readonly Operand[]> = new Map(
  GROUPS.flatMap(([opcodes, ...operands]) => opcodes.split(" ").map((op) => [op, operands] as const)),
);

/** The instruction itself, or the two that it fuses. */
export function partsOf(instruction: YarvInstruction): YarvInstruction[] {
  return instruction.op === "fused" ? [instruction.first, instruction.second] : [instruction];
}

export function nameOf(instruction: YarvInstruction): string {
  return partsOf(instruction)
    .map(({ op }) => op)
    .join("_");
}

export function fieldOf(instruction: YarvInstruction, field: string | undefined): unknown {
  return field === undefined ? undefined : (instruction as unknown as Record<string, unknown>)[field];
}

/** Where each instruction starts, and then the end, counting one word for each instruction and each operand. */
export function offsetsOf(instructions: readonly YarvInstruction[]): number[] {
  const offsets = [0];
  for (const instruction of instructions) {
    offsets.push(partsOf(instruction).reduce((end, { op }) => end + OPERANDS.get(op)!.length, offsets.at(-1)! + 1));
  }
  return offsets;
}

/** How many scopes out the local of an instruction is. */
export function levelOf(instruction: { readonly op: string; readonly level?: number }): number {
  return instruction.level ?? Number(instruction.op.endsWith("_WC_1"));
}

/** CRuby's names and bits for a call's flags. The ones that have no `CallFlag` follow from the rest of the call. */
const CALL_FLAGS: readonly (readonly [name: string, bit: number, flag: number])[] = [
  ["ARGS_SPLAT", 0x1, CallFlag.ARGS_SPLAT],
  ["ARGS_SPLAT_MUT", 0x1000, CallFlag.ARGS_SPLAT_MUT],
  ["ARGS_BLOCKARG", 0x2, CallFlag.ARGS_BLOCKARG],
  ["FCALL", 0x4, CallFlag.FCALL],
  ["VCALL", 0x8, CallFlag.VCALL],
  ["ARGS_SIMPLE", 0x10, 0],
  ["TAILCALL", 0x80, 0],
  ["SUPER", 0x100, 0],
  ["ZSUPER", 0x200, CallFlag.ZSUPER],
  ["KWARG", 0x20, 0],
  ["KW_SPLAT", 0x40, CallFlag.KW_SPLAT],
  ["KW_SPLAT_MUT", 0x800, CallFlag.KW_SPLAT_MUT],
  ["FORWARDING", 0x2000, 0],
];

export function callFlagsOf(
  op: YarvOpcode,
  { flags, keywords }: CallData,
  hasBlock: boolean,
): [name: string, bit: number][] {
  const forwards = op.endsWith("forward");
  const isComplex = flags & (CallFlag.ARGS_SPLAT | CallFlag.KW_SPLAT | CallFlag.ARGS_BLOCKARG);
  const derived: Record<string, boolean | undefined> = {
    ARGS_SIMPLE: !isComplex && !hasBlock && !forwards && keywords.length === 0,
    SUPER: op.startsWith("invokesuper"),
    KWARG: keywords.length > 0,
    FORWARDING: forwards,
  };
  return CALL_FLAGS.filter(([name, , flag]) => derived[name] ?? flags & flag).map(([name, bit]) => [name, bit]);
}

/** Undefined if there is no flag of that name. */
export function callFlagNamed(wanted: string): number | undefined {
  return CALL_FLAGS.find(([name]) => name === wanted)?.[2];
}

export const EVENTS: readonly (readonly [mark: string, name: string, bit: number])[] = [
  ["Li", "line", Event.LINE],
  ["Cl", "class", Event.CLASS],
  ["En", "end", Event.END],
  ["Ca", "call", Event.CALL],
  ["Re", "return", Event.RETURN],
  ["Bc", "b_call", Event.B_CALL],
  ["Br", "b_return", Event.B_RETURN],
  ["Rs", "rescue", Event.RESCUE],
];

/** What the listing calls each kind of `defined`, and its number in `to_a`. */
export const DEFINED_KINDS: Readonly<Record<DefinedKind, readonly [text: string, code: number]>> = {
  gvar: ["global-variable", 4],
  cvar: ["class variable", 5],
  const: ["constant", 6],
  method: ["method", 7],
  yield: ["yield", 8],
  zsuper: ["super", 9],
  ref: ["ref", 15],
  func: ["func", 16],
  const_from: ["constant-from", 17],
};

export const TYPE_CODES: Readonly<Record<string, number | undefined>> = { string: 5, array: 7, hash: 8 };
