import { localJumpError } from "../object/errors.ts";
import type { Result, Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Code } from "./code.ts";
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
  if (closure !== null && !closure.isLambda) return jumpOutOf(closure, kind === "break", value, depth);
  // The Jump knows its target by this Env, so code that resumes in an `ensure` must not replace it.
  env.captured = true;
  const exit = new Jump(env, null, value);
  return closure === null ? searchAndJump(exit, env.code, depth) : jump(exit);
}

/** Starts a `break` or `return` from a block that is not a lambda. It always gives UNWIND. */
export function jumpOutOf(closure: Closure, isBreak: boolean, value: Value, depth: number): Result {
  let target = closure.env;
  if (!isBreak) while (target.closure !== null && !target.closure.isLambda) target = target.closure.env;
  const exit = new Jump(target, isBreak ? closure.code : null, value);
  const mayLeave = isBreak || target.closure !== null || target.code.sequence.kind === "method";
  for (let passed = closure; mayLeave && !passed.escaped; passed = passed.env.closure!) {
    if (passed.env === target) return jump(exit);
  }
  return searchAndJump(exit, closure.code, depth);
}

function searchAndJump(exit: Jump, origin: Code, depth: number): Result {
  vm.depth = depth;
  return runTask(jumpIfActive(exit, origin));
}

/** A block that became a Proc may have outlived its frame, or be running in another fiber. */
function* jumpIfActive(exit: Jump, origin: Code): Task<Result> {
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
  const leavesFileFromEval = origin.sequence.kind === "eval" && (kind === "main" || kind === "top");
  if (frame !== null && kind !== "class" && !leavesFileFromEval) return jump(exit);
  throw localJumpError("unexpected return", "return", value);
}
