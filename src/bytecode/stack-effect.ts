import { ExpandFlag, type YarvInstruction } from "./bytecode.ts";
import { CallFlag, type Instruction } from "./instruction.ts";

export interface StackEffect {
  readonly pops: number;
  readonly pushes: number;
}

function effect(pops: number, pushes: number): StackEffect {
  return { pops, pushes };
}

/** An instruction that only reads below the top counts as popping those values and pushing them back. */
export function stackEffect(instruction: Instruction | YarvInstruction): StackEffect {
  switch (instruction.op) {
    case "nop":
    case "jump":
    case "opt_new":
    case "definemethod":
      return effect(0, 0);
    case "getlocal":
    case "getlocal_WC_0":
    case "getlocal_WC_1":
    case "getblockparam":
    case "getblockparamproxy":
    case "getspecial":
    case "getinstancevariable":
    case "getclassvariable":
    case "opt_getconstant_path":
    case "getglobal":
    case "putnil":
    case "putself":
    case "putobject":
    case "putobject_INT2FIX_0_":
    case "putobject_INT2FIX_1_":
    case "putspecialobject":
    case "putstring":
    case "putchilledstring":
    case "opt_str_freeze":
    case "opt_str_uminus":
    case "opt_ary_freeze":
    case "opt_hash_freeze":
    case "duparray":
    case "duphash":
    case "definedivar":
    case "checkkeyword":
    case "once":
      return effect(0, 1);
    case "setlocal":
    case "setlocal_WC_0":
    case "setlocal_WC_1":
    case "setblockparam":
    case "setspecial":
    case "setinstancevariable":
    case "setclassvariable":
    case "setglobal":
    case "pop":
    case "definesmethod":
    case "leave":
    case "throw":
    case "branchif":
    case "branchunless":
    case "branchnil":
    case "opt_case_dispatch":
      return effect(1, 0);
    case "objtostring":
    case "intern":
    case "splatarray":
    case "defined":
    case "checktype":
      return effect(1, 1);
    case "getconstant":
    case "anytostring":
    case "concattoarray":
    case "concatarray":
    case "pushtoarraykwsplat":
    case "newrange":
    case "checkmatch":
    case "defineclass":
      return effect(2, 1);
    case "setconstant":
      return effect(2, 0);
    case "splatkw":
    case "swap":
      return effect(2, 2);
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
    case "dup":
      return effect(1, 2);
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
    case "sendforward":
    case "invokesuperforward":
      return effect(instruction.call.argc + 2, 1);
    case "fused": {
      const { pops, pushes } = stackEffect(instruction.second);
      return pops === 0 ? effect(0, pushes + 1) : effect(pops - 1, pushes);
    }
    default: {
      const { argc, flags } = instruction.call;
      return effect(
        argc + Number(instruction.op !== "invokeblock") + Number((flags & CallFlag.ARGS_BLOCKARG) !== 0),
        1,
      );
    }
  }
}

/** Whether the next instruction can run after this one. */
export function fallsThrough({ op }: Instruction | YarvInstruction): boolean {
  return op !== "jump" && op !== "leave" && op !== "throw";
}
