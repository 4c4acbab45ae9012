import { type Bytecode, MatchType, ThrowState, type YarvInstruction } from "../bytecode.ts";
import { CallFlag } from "../instruction.ts";
import { InvalidBytecode } from "../link/error.ts";
import { fallsThrough, stackEffect } from "../stack-effect.ts";
import { levelOf, partsOf } from "./operands.ts";

// A few instructions trust that an operand is a String or an Array. This follows what is known of the values on the
// stack, whose depth has been checked already.

type Known = "a String" | "an Array" | 'the local "$!"' | null;

/** Paths share the part beneath their tops. */
type Stack = { readonly top: Known; readonly rest: Stack } | null;

const MAKES_STRING = /^(putstring|putchilledstring|concatstrings|anytostring)$/;
const MAKES_ARRAY = /^(newarray|duparray|splatarray|concatarray|concattoarray|pushtoarray|pushtoarraykwsplat)$/;

/** What an instruction needs its operand to be. `position` counts from the deepest. */
function needOf(instruction: YarvInstruction, position: number): Known {
  const { op } = instruction;
  if (op === "concatstrings" || op === "toregexp" || op === "intern") return "a String";
  if (op === "concattoarray" || op === "pushtoarray" || op === "pushtoarraykwsplat")
    return position === 0 ? "an Array" : null;
  if (op === "checkmatch") return position === 1 && instruction.flags & MatchType.ARRAY ? "an Array" : null;
  if (op === "throw") return instruction.state === ThrowState.RETHROW ? 'the local "$!"' : null;
  if (!("call" in instruction && instruction.call.flags & CallFlag.ARGS_SPLAT)) return null;
  const { argc, flags } = instruction.call;
  return position === argc - Number(op === "invokeblock") - Number((flags & CallFlag.KW_SPLAT) !== 0)
    ? "an Array"
    : null;
}

function resultsOf(instruction: YarvInstruction, operands: Known[], { locals }: Bytecode): Known[] {
  switch (instruction.op) {
    case "dup":
    case "dupn":
      return [...operands, ...operands];
    case "swap":
    case "opt_reverse":
      return operands.reverse();
    case "topn":
      return [...operands, operands[0]];
    case "setn":
      return operands.with(0, operands.at(-1)!);
    case "putobject": {
      const kind = typeof instruction.value === "object" ? instruction.value?.kind : undefined;
      return [kind === "string" ? "a String" : kind === "array" ? "an Array" : null];
    }
    case "getlocal":
    case "getlocal_WC_0":
      return [levelOf(instruction) === 0 && locals[instruction.index] === "$!" ? 'the local "$!"' : null];
    default: {
      const made = MAKES_STRING.test(instruction.op)
        ? "a String"
        : MAKES_ARRAY.test(instruction.op)
          ? "an Array"
          : null;
      return new Array<Known>(stackEffect(instruction).pushes).fill(made);
    }
  }
}

function pushed(stack: Stack, values: readonly Known[]): Stack {
  return values.reduce<Stack>((rest, top) => ({ top, rest }), stack);
}

/** What holds on both paths. It is `known` itself if the other path changes nothing. */
function merged(known: Stack, other: Stack): Stack {
  const tops: Known[] = [];
  let changes = false;
  let left = known;
  for (let right = other; left !== right && left !== null && right !== null; left = left.rest, right = right.rest) {
    tops.push(left.top === right.top ? left.top : null);
    changes ||= tops.at(-1) !== left.top;
  }
  return changes ? pushed(left, tops.reverse()) : known;
}

/** Throws InvalidBytecode if an instruction of this body could meet an operand that it cannot take. */
export function checkOperandTypes(bytecode: Bytecode): void {
  const stacks = new Map<number, Stack>();
  const pending: number[] = [];
  const reach = (index: number, stack: Stack): void => {
    const known = stacks.get(index);
    const common = known === undefined ? stack : merged(known, stack);
    if (common === known || index >= bytecode.instructions.length) return;
    stacks.set(index, common);
    pending.push(index);
  };
  for (const entry of [0, ...bytecode.optionalEntries]) reach(entry, null);
  for (let index; (index = pending.pop()) !== undefined;) {
    const instruction = bytecode.instructions[index];
    let stack: Stack = stacks.get(index)!;
    for (const part of partsOf(instruction)) {
      const operands = new Array<Known>(stackEffect(part).pops).fill(null);
      for (let position = operands.length - 1; position >= 0 && stack !== null; position--, stack = stack.rest) {
        const need = needOf(part, position);
        if (need !== null && stack.top !== need)
          throw new InvalidBytecode(bytecode, index, `needs an operand that is sure to be ${need}`);
        operands[position] = stack.top;
      }
      stack = pushed(stack, resultsOf(part, operands, bytecode));
    }
    if ("target" in instruction && instruction.op !== "opt_case_dispatch") reach(instruction.target, stack);
    if (fallsThrough(instruction) && instruction.op !== "opt_new") reach(index + 1, stack);
  }
}
