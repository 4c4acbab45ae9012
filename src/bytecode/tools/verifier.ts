import {
  ArraySend,
  type Bytecode,
  type BytecodeKind,
  MatchType,
  type YarvInstruction,
  canFuse,
  childOf,
  childrenOf,
  firstKeywordIndex,
  isForwarder,
  isHandler,
  keywordBitsIndex,
  parameterSize,
} from "../bytecode.ts";
import { type CallData, CallFlag } from "../instruction.ts";
import { InvalidBytecode } from "../link/error.ts";
import { Flow } from "../link/flow.ts";
import { Sequence } from "../sequence.ts";
import { checkOperandTypes } from "./operand-types.ts";
import { OPERANDS, fieldOf, levelOf, partsOf } from "./operands.ts";
import { type Place, outerPlace, placeOf } from "./place.ts";

// Checks bytecode that did not come from the compiler.

const CHILD_KINDS: Readonly<Record<string, readonly BytecodeKind[] | undefined>> = {
  definemethod: ["method"],
  definesmethod: ["method"],
  defineclass: ["class"],
  once: ["plain"],
};

function callProblem({ op }: YarvInstruction, { argc, flags, keywords, name }: CallData): string | null {
  const splats = Number((flags & CallFlag.ARGS_SPLAT) !== 0) + Number((flags & CallFlag.KW_SPLAT) !== 0);
  if (argc < keywords.length + splats) return "has fewer arguments than its keywords and splats need";
  if (keywords.length > 0 && splats > 0) return "cannot have both named keywords and a splat";
  if (new Set(keywords).size < keywords.length) return "names a keyword twice";
  if (name === "" && !op.startsWith("invoke")) return "needs a method's name";
  if (flags & CallFlag.ARGS_BLOCKARG && op !== "send" && op !== "invokesuper") return "cannot pass a block argument";
  if (op.endsWith("forward") && (keywords.length > 0 || flags & CallFlag.KW_SPLAT)) return "cannot have keywords";
  return argc > 0 && /^(objtostring|opt_str_|opt_(ary|hash)_freeze)/.test(op) ? "takes no arguments" : null;
}

function isWithin(value: number, low: number, high: number): boolean {
  return low <= value && value <= high;
}

/** Whether the operands that are plain numbers mean something. */
function hasKnownNumbers(instruction: YarvInstruction, { parameters }: Bytecode): boolean {
  switch (instruction.op) {
    case "putspecialobject":
      return isWithin(instruction.type, 1, 3);
    case "checkmatch":
      return isWithin(instruction.flags & ~MatchType.ARRAY, MatchType.WHEN, MatchType.RESCUE);
    case "expandarray":
      return instruction.flags <= 3;
    case "newhash":
      return instruction.count % 2 === 0;
    case "getspecial":
      return instruction.type % 2 === 0 || "&`'+".includes(String.fromCharCode(instruction.type >> 1));
    case "checkkeyword":
      return instruction.keyword < parameters.keywords.length - parameters.requiredKeywords;
    case "opt_duparray_send":
      return instruction.count === 1;
    case "opt_newarray_send": {
      const { method, count } = instruction;
      return (
        isWithin(method, 1, 6) && count >= (method === ArraySend.PACK_BUFFER ? 2 : Number(method >= ArraySend.PACK))
      );
    }
    default:
      return true;
  }
}

function problemOf(instruction: YarvInstruction, bytecode: Bytecode, place: Place): string | null {
  if (!hasKnownNumbers(instruction, bytecode)) return "has an operand that is out of range";
  const child = childOf(instruction);
  if (child !== null && !(CHILD_KINDS[instruction.op] ?? ["block"]).includes(child.kind))
    return `cannot run a ${child.kind}`;
  if (instruction.op.endsWith("forward")) {
    let home = place;
    while (home.parent !== null) home = home.parent;
    if (!isForwarder(home)) return "belongs in a method whose only parameter is `...`";
  }
  for (const [kind, field] of OPERANDS.get(instruction.op)!) {
    const value = fieldOf(instruction, field);
    if (kind === "offset" && (value as number) >= bytecode.instructions.length) return "jumps out of its body";
    if (kind === "call") return callProblem(instruction, value as CallData);
    if (kind !== "local") continue;
    const name = outerPlace(place, levelOf(instruction))?.locals[value as number];
    if (name === undefined || name === "%keywords") return "names a local that does not exist";
    if (name === "$!" && instruction.op.startsWith("set")) return 'cannot assign "$!"';
  }
  return null;
}

function headerProblem(bytecode: Bytecode): string | null {
  const { kind, locals, parameters, optionalEntries, keywordDefaults, instructions } = bytecode;
  const { keywords, requiredKeywords, optional } = parameters;
  const size = parameterSize(parameters);
  if (instructions.length === 0) return "this body has no instructions";
  if (size > locals.length) return "there are more parameters than locals";
  if (size > 0 && ((kind !== "method" && kind !== "block") || isForwarder(bytecode)))
    return "this body cannot have parameters";
  if (isHandler(kind) && locals.length !== 1) return 'a handler has one local, "$!"';
  if (requiredKeywords > keywords.length) return "there are more required keywords than keywords";
  if (keywords.some((name, index) => locals[firstKeywordIndex(parameters) + index] !== name))
    return "a keyword has no local";
  if (keywords.length > 0 && locals[keywordBitsIndex(parameters)] !== "%keywords")
    return "a hidden local must follow the keywords";
  if (keywordDefaults.some(([keyword]) => keyword >= keywords.length - requiredKeywords))
    return "a default has no keyword";
  const hasEntries = optionalEntries.length === (optional > 0 ? optional + 1 : 0) && (optionalEntries[0] ?? 0) === 0;
  const ascends = optionalEntries.every((entry, index) =>
    isWithin(entry, optionalEntries[index - 1] ?? 0, instructions.length - 1),
  );
  return hasEntries && ascends ? null : "the code of the optional parameters must come first, and in their order";
}

function catchProblem({ catchTable, handlers, instructions }: Bytecode): string | null {
  for (const { kind, start, end, target, handler } of catchTable) {
    const isInside = Math.max(start, end, target) <= instructions.length;
    if (!isInside) return `the catch table's ${kind} entry lies outside its body`;
    if (kind === "block" && (end === 0 || childOf(instructions[end - 1]) === null))
      return "a break entry follows no block";
    const kinds: (string | undefined)[] =
      kind === "rescue" ? ["rescue", "guard"] : kind === "ensure" ? ["ensure"] : [undefined];
    if (!kinds.includes(handlers[handler]?.kind) || (handler >= 0 && (target === 0 || handler >= handlers.length))) {
      return `the catch table's ${kind} entry has no fitting handler`;
    }
  }
  return null;
}

function checkOperands(bytecode: Bytecode, outer: Place | null): void {
  const place = placeOf(bytecode, outer);
  const problem = headerProblem(bytecode) ?? catchProblem(bytecode);
  if (problem !== null) throw new InvalidBytecode(bytecode, -1, problem);
  bytecode.instructions.forEach((instruction, index) => {
    if (instruction.op === "fused" && !canFuse(instruction.first.op, instruction.second.op)) {
      throw new InvalidBytecode(bytecode, index, "joins instructions that cannot be joined");
    }
    for (const part of partsOf(instruction)) {
      const fault = problemOf(part, bytecode, place);
      if (fault !== null) throw new InvalidBytecode(bytecode, index, fault);
    }
    const child = childOf(instruction);
    if (child !== null) checkOperands(child, place);
  });
  for (const handler of bytecode.handlers) checkOperands(handler, place);
}

function checkPaths(sequence: Sequence): void {
  // Linking takes a short cut through straight code, which would not find its faults.
  new Flow(sequence.bytecode, sequence.outer).steps();
  for (const instruction of sequence.instructions) {
    const child = "body" in instruction ? instruction.body : "block" in instruction ? instruction.block : null;
    if (child !== null) checkPaths(child);
  }
}

function checkTypes(bytecode: Bytecode): void {
  checkOperandTypes(bytecode);
  for (const child of childrenOf(bytecode)) checkTypes(child);
}

/** Throws InvalidBytecode if a body or one inside it breaks a rule. */
export function verify(bytecode: Bytecode): void {
  if (isHandler(bytecode.kind)) throw new InvalidBytecode(bytecode, -1, "a handler cannot stand alone");
  checkOperands(bytecode, null);
  checkPaths(new Sequence(bytecode));
  checkTypes(bytecode);
}
