import { localJumpError } from "../object/errors.ts";
import { type Result, type Task, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Env } from "./env.ts";
import { Jump, type Thrown } from "./frame.ts";
import type { Closure } from "./proc.ts";
import { savedFrames, unpackToProgram } from "./stack.ts";
import { vm } from "./state.ts";
import { runTask } from "./task.ts";
import { jump } from "./unwind.ts";

/** The `throw` instruction. */
export function throwFrom(env: Env, kind: "break" | "return" | "rethrow", value: Value, depth: number): Result {
  if (kind === "rethrow") return jump(value as Thrown);
  const closure = env.closure;
  vm.depth = depth;
  if (closure === null) return runTask(jumpIfActive(new Jump(env, null, value), env));
  if (closure.isLambda) return jump(new Jump(env, null, value));
  const isBreak = kind === "break";
  return quickJump(closure, isBreak, value) ? UNWIND : runTask(jumpIfActive(jumpFrom(closure, isBreak, value), env));
}

/** `closure` is not a lambda. */
function jumpFrom(closure: Closure, isBreak: boolean, value: Value): Jump {
  let target = closure.env;
  if (!isBreak) while (target.closure !== null && !target.closure.isLambda) target = target.closure.env;
  return new Jump(target, isBreak ? closure.code : null, value);
}

/** Starts a `break` or `return` from a block that is not a lambda, if its target is sure to be on this stack. */
export function quickJump(closure: Closure, isBreak: boolean, value: Value): boolean {
  const exit = jumpFrom(closure, isBreak, value);
  const target = exit.target!;
  if (!isBreak && target.closure === null && target.code.sequence.kind !== "method") return false;
  for (let passed = closure; !passed.escaped; passed = passed.env.closure!) {
    if (passed.env !== target) continue;
    jump(exit);
    return true;
  }
  return false;
}

/** A block that became a Proc may have outlived its frame, or be running in another fiber. */
function* jumpIfActive(exit: Jump, origin: Env): Task<Result> {
  const { target, block, value } = exit;
  let frame = yield* savedFrames();
  while (frame !== null && frame.callIn(target!) === null) frame = frame.caller;
  if (block !== null) {
    if (frame?.callIn(target!)!.block === block) return jump(exit);
    throw localJumpError("break from proc-closure", "break", value);
  }
  const { kind, name } = target!.code.sequence;
  if (frame !== null && kind === "class" && name === "singleton class") {
    // `class << self` runs in the method around it.
    return throwFrom(unpackToProgram(frame)!.env, "return", value, vm.depth);
  }
  const leavesFileFromEval = origin.code.sequence.kind === "eval" && (kind === "main" || kind === "top");
  if (frame !== null && kind !== "class" && !leavesFileFromEval) return jump(exit);
  throw localJumpError("unexpected return", "return", value);
}
