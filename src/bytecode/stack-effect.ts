import { ExpandFlag, type YarvInstruction, type YarvOpcode } from "./bytecode.ts";
import { CallFlag, type Instruction } from "./instruction.ts";

export interface StackEffect {
  readonly pops: number;
  readonly pushes: number;
}

function effect(pops: number, pushes: number): StackEffect {
  return { pops, pushes };
}

// prettier-ignore
const FIXED: readonly (readonly [pops: number, pushes: number, opcodes: readonly YarvOpcode[]])[] = [
  [0, 0, ["nop", "jump", "opt_new", "definemethod"]],
  [0, 1, ["getlocal", "getlocal_WC_0", "getlocal_WC_1", "getblockparam", "getblockparamproxy", "getspecial",
    "getinstancevariable", "getclassvariable", "opt_getconstant_path", "getglobal", "putnil", "putself",
    "putobject", "putobject_INT2FIX_0_", "putobject_INT2FIX_1_", "putspecialobject", "putstring",
    "putchilledstring", "opt_str_freeze", "opt_str_uminus", "opt_ary_freeze", "opt_hash_freeze", "duparray",
    "duphash", "definedivar", "checkkeyword", "once"]],
  [1, 0, ["setlocal", "setlocal_WC_0", "setlocal_WC_1", "setblockparam", "setspecial", "setinstancevariable",
    "setclassvariable", "setglobal", "pop", "definesmethod", "leave", "throw", "branchif", "branchunless",
    "branchnil", "opt_case_dispatch"]],
  [1, 1, ["objtostring", "intern", "splatarray", "defined", "checktype"]],
  [2, 1, ["getconstant", "anytostring", "concattoarray", "concatarray", "pushtoarraykwsplat", "newrange",
    "checkmatch", "defineclass"]],
  [2, 0, ["setconstant"]],
  [2, 2, ["splatkw", "swap"]],
  [1, 2, ["dup"]],
];

let fixedEffects: Map<string, StackEffect> | undefined;

/** An instruction that only reads below the top counts as popping those values and pushing them back. */
export function stackEffect(instruction: Instruction | YarvInstruction): StackEffect {
  fixedEffects ??= new Map(
    FIXED.flatMap(([pops, pushes, ops]) => ops.map((op) => [op, effect(pops, pushes)] as const)),
  );
  return fixedEffects.get(instruction.op) ?? varyingEffect(instruction);
}

function varyingEffect(instruction: Instruction | YarvInstruction): StackEffect {
  if ("call" in instruction) {
    const { op, call } = instruction;
    const extra = op === "sendforward" || op === "invokesuperforward" || call.flags & CallFlag.ARGS_BLOCKARG ? 1 : 0;
    return effect(call.argc + Number(op !== "invokeblock") + extra, 1);
  }
  switch (instruction.op) {
    case "concatstrings":
    case "toregexp":
    case "newarray":
    case "opt_newarray_send":
    case "opt_duparray_send":
    case "newhash":
      return effect(instruction.count, 1);
    case "pushtoarray":
      return effect(instruction.count + 1, 1);
    case "expandarray":
      return effect(
        1,
        instruction.count + Number("splat" in instruction ? instruction.splat : instruction.flags & ExpandFlag.SPLAT),
      );
    case "dupn":
      return effect(instruction.count, 2 * instruction.count);
    case "opt_reverse":
      return effect(instruction.count, instruction.count);
    case "topn":
      return effect(instruction.offset + 1, instruction.offset + 2);
    case "setn":
      return effect(instruction.offset + 1, instruction.offset + 1);
    case "adjuststack":
      return effect(instruction.count, 0);
    case "fused": {
      const { pops, pushes } = stackEffect(instruction.second);
      return pops === 0 ? effect(0, pushes + 1) : effect(pops - 1, pushes);
    }
    default:
      throw new Error(`${instruction.op} has no stack effect`);
  }
}

/** Whether the next instruction can run after this one. */
export function fallsThrough({ op }: Instruction | YarvInstruction): boolean {
  return op !== "jump" && op !== "leave" && op !== "throw";
}
