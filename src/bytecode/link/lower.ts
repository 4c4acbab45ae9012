import {
  ArraySend,
  type Bytecode,
  ClassFlag,
  ExpandFlag,
  MatchType,
  SpecialKey,
  SpecialObject,
  type YarvInstruction,
  type YarvInstructionOf,
  firstKeywordIndex,
} from "../bytecode.ts";
import { type CallData, CallFlag, type Instruction, type Opcode, type Operands } from "../instruction.ts";
import type { Literal } from "../literal.ts";
import { Sequence } from "../sequence.ts";
import { type LocalScope, type LocalTable, homeScope, linkedLocal } from "./locals.ts";

// Rewrites one instruction in terms of those that run. Most of YARV's special cases save a dispatch or an allocation,
// which the JIT saves by itself, so they turn back into what they stand for.

/** What is being linked: a body or one of its handlers. */
export interface Context {
  readonly bytecode: Bytecode;
  readonly scope: LocalScope;
  readonly table: LocalTable;
}

/** The target of a branch that skips the rest of its expansion. */
export const PAST_EXPANSION = -1;

const NO_KEYWORDS: readonly string[] = [];
const SPECIAL_GLOBALS: Readonly<Record<string, number | undefined>> = { $_: 0, "$~": 1 };

/** Collects the instructions that replace `origin`. They take its line, and the first takes its events. */
export class Expansion {
  readonly code: Instruction[];
  private readonly start: number;
  private readonly origin: Pick<YarvInstruction, "line" | "events" | "spot">;

  constructor(origin: Pick<YarvInstruction, "line" | "events" | "spot">, code: Instruction[] = []) {
    this.code = code;
    this.start = code.length;
    this.origin = origin;
  }

  /** Takes over `operands`. */
  add<Op extends Opcode>(op: Op, operands: Operands[Op]): this {
    const { line, events, spot } = this.origin;
    const instruction = operands as Record<string, unknown>;
    instruction.op = op;
    instruction.line = line;
    if (events !== undefined && this.code.length === this.start) instruction.events = events;
    if (spot !== undefined) instruction.spot = spot;
    this.code.push(instruction as unknown as Instruction);
    return this;
  }

  send(name: string, argc: number, flags = 0, keywords = NO_KEYWORDS): this {
    return this.add("opt_send_without_block", { call: { name, argc, flags, keywords } });
  }
}

function linkedBlock(block: Bytecode | null, { scope }: Context): Sequence | null {
  return block && new Sequence(block, scope);
}

/** The stack holds the `*` of `...`, which stands for `*, **, &`. */
function forward(
  out: Expansion,
  { op, call, block }: YarvInstructionOf<"sendforward" | "invokesuperforward">,
  context: Context,
): Expansion {
  const { level } = linkedLocal(context.scope, 0, homeScope(context.scope).level);
  const hasSplat = (call.flags & CallFlag.ARGS_SPLAT) !== 0;
  if (hasSplat) out.add("concattoarray", {});
  else out.add("splatarray", { copy: false });
  out.add("getlocal", { index: 1, level });
  if (block === null) out.add("getlocal", { index: 2, level });
  const flags = call.flags | CallFlag.ARGS_SPLAT | CallFlag.KW_SPLAT | (block === null ? CallFlag.ARGS_BLOCKARG : 0);
  const spread: CallData = { ...call, argc: call.argc + (hasSplat ? 1 : 2), flags };
  return out.add(op === "sendforward" ? "send" : "invokesuper", { call: spread, block: linkedBlock(block, context) });
}

function sendToArray(
  out: Expansion,
  { count, method }: YarvInstructionOf<"opt_newarray_send">,
  { table }: Context,
): Expansion {
  const name = ["max", "min", "hash", "pack", "pack", "include?"][method - 1];
  const argc = method === ArraySend.PACK_BUFFER ? 2 : Number(method >= ArraySend.PACK);
  const slots = Array.from({ length: argc }, (_, position) => table.hiddenSlot(`argument${position}`));
  for (const index of slots) out.add("setlocal", { index, level: 0 });
  out.add("newarray", { count: count - argc });
  for (const index of slots.reverse()) out.add("getlocal", { index, level: 0 });
  return out.send(name, argc, CallFlag.ON_LITERAL, argc === 2 ? ["buffer"] : NO_KEYWORDS);
}

/** Replaces the true that `defined` gives. */
function withResult(out: Expansion, result: Literal): Expansion {
  if (result === true) return out;
  return out
    .add("dup", {})
    .add("branchunless", { target: PAST_EXPANSION })
    .add("pop", {})
    .add("putobject", { value: result });
}

function keywordSlot({ parameters }: Bytecode, keyword: number): number {
  return firstKeywordIndex(parameters) + parameters.requiredKeywords + keyword;
}

/** The code that CRuby has no need of for a keyword with a constant default. */
export function keywordDefault(bytecode: Bytecode, keyword: number, value: Literal): Instruction[] {
  const index = keywordSlot(bytecode, keyword);
  const out = new Expansion({ line: bytecode.line });
  out.add("checkkeyword", { index }).add("branchif", { target: PAST_EXPANSION });
  return out.add("putobject", { value }).add("setlocal", { index, level: 0 }).code;
}

function expand(instruction: YarvInstruction, out: Expansion, context: Context): Expansion | null {
  const { scope } = context;
  switch (instruction.op) {
    case "getlocal_WC_0":
      return out.add("getlocal", { index: scope.slots[instruction.index], level: 0 });
    case "setlocal_WC_0":
      return out.add("setlocal", { index: scope.slots[instruction.index], level: 0 });
    case "getlocal_WC_1":
      return out.add("getlocal", linkedLocal(scope, instruction.index, 1));
    case "setlocal_WC_1":
      return out.add("setlocal", linkedLocal(scope, instruction.index, 1));
    case "getlocal":
    case "getblockparam":
    case "getblockparamproxy":
      return out.add("getlocal", linkedLocal(scope, instruction.index, instruction.level));
    case "setlocal":
    case "setblockparam":
      return out.add("setlocal", linkedLocal(scope, instruction.index, instruction.level));
    case "getglobal":
    case "setglobal": {
      const key = SPECIAL_GLOBALS[instruction.name];
      if (typeof key !== "number") return null;
      return instruction.op === "getglobal"
        ? out.add("getspecial", { key, part: null })
        : out.add("setspecial", { key });
    }
    case "getspecial": {
      const { key, type } = instruction;
      const part = type === 0 ? null : type & 1 ? (String.fromCharCode(type >> 1) as "&") : type >> 1;
      return out.add("getspecial", { key: part === null ? key : SpecialKey.LAST_MATCH, part });
    }
    case "putobject_INT2FIX_0_":
      return out.add("putobject", { value: 0 });
    case "putobject_INT2FIX_1_":
      return out.add("putobject", { value: 1 });
    case "putobject": {
      const { value } = instruction;
      if (value === null || typeof value !== "object") return null;
      if (value.kind === "array") return out.add("duparray", { values: value.values });
      return value.kind === "hash" ? out.add("duphash", { pairs: value.pairs }) : null;
    }
    case "putspecialobject": {
      const { type } = instruction;
      const kind = type === SpecialObject.VMCORE ? "vmcore" : type === SpecialObject.CBASE ? "cbase" : "const_base";
      return out.add("putspecialobject", { kind });
    }
    case "expandarray": {
      const { count, flags } = instruction;
      const [splat, post] = [(flags & ExpandFlag.SPLAT) !== 0, (flags & ExpandFlag.POST) !== 0];
      return out.add("expandarray", { count, splat, post });
    }
    case "concatarray":
      return out.add("swap", {}).add("splatarray", { copy: true }).add("swap", {}).add("concattoarray", {});
    case "newrange":
      return out.add("newrange", { exclusive: instruction.flags !== 0 });
    case "defined": {
      const { kind, name, result } = instruction;
      if (kind === "gvar" && name in SPECIAL_GLOBALS) return out.add("pop", {}).add("putobject", { value: result });
      return withResult(out.add("defined", { kind, name: kind === "ref" ? name.slice(1) : name }), result);
    }
    case "definedivar":
      return withResult(out.add("definedivar", { name: instruction.name }), instruction.result);
    case "checkmatch": {
      const { flags } = instruction;
      if (flags === MatchType.CASE) return out.add("swap", {}).send("===", 1, CallFlag.FCALL);
      const kind = (["when", "case", "rescue"] as const)[(flags & ~MatchType.ARRAY) - 1];
      return out.add("checkmatch", { kind, array: (flags & MatchType.ARRAY) !== 0 });
    }
    case "checkkeyword":
      return out.add("checkkeyword", { index: keywordSlot(context.bytecode, instruction.keyword) });
    case "defineclass": {
      const { name, body, flags } = instruction;
      return out.add("defineclass", {
        name,
        body: new Sequence(body),
        kind: flags & ClassFlag.SINGLETON ? "singleton" : flags & ClassFlag.MODULE ? "module" : "class",
        scoped: (flags & ClassFlag.SCOPED) !== 0,
        hasSuperclass: (flags & ClassFlag.HAS_SUPERCLASS) !== 0,
      });
    }
    case "definemethod":
    case "definesmethod":
      return out.add(instruction.op, { name: instruction.name, body: new Sequence(instruction.body) });
    case "once":
      return out.add("once", { body: new Sequence(instruction.body, scope) });
    case "send":
    case "invokesuper":
      return out.add(instruction.op, { call: instruction.call, block: linkedBlock(instruction.block, context) });
    case "sendforward":
    case "invokesuperforward":
      return forward(out, instruction, context);
    case "opt_case_dispatch":
      return out.add("pop", {});
    case "opt_newarray_send":
      return sendToArray(out, instruction, context);
    case "opt_duparray_send":
      return out.add("duparray", { values: instruction.values }).add("swap", {}).send(instruction.name, 1);
    case "opt_ary_freeze":
      return out.add("duparray", { values: instruction.values }).send("freeze", 0);
    case "opt_hash_freeze":
      return out.add("duphash", { pairs: instruction.pairs }).send("freeze", 0);
    case "fused":
      lower({ ...instruction.first, line: instruction.line, events: instruction.events }, context, out.code);
      lower({ ...instruction.second, line: instruction.line }, context, out.code);
      return out;
    default:
      return null;
  }
}

/** Appends to `code`. It is for any instruction but a jump, a branch, `opt_new` or `throw`. */
export function lower(instruction: YarvInstruction, context: Context, code: Instruction[] = []): Instruction[] {
  if (expand(instruction, new Expansion(instruction, code), context) === null) code.push(instruction as Instruction);
  return code;
}
