import { localJumpError } from "../object/errors.ts";
import type { Result, Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Env } from "./env.ts";
import { Jump, type Thrown } from "./frame.ts";
import { RubyFrame } from "./ruby-frame.ts";
import { currentFrames, programFrame } from "./stack.ts";
import { vm } from "./state.ts";
import { runTask } from "./task.ts";
import { jump } from "./unwind.ts";

/** The `throw` instruction. */
export function throwFrom(env: Env, kind: "break" | "return" | "rethrow", value: Value, depth: number): Result {
  if (kind === "rethrow") return jump(value as Thrown);
  let target = env;
  let escaped = false;
  let exit: Jump;
  if (kind === "break" && !env.closure!.isLambda) {
    escaped = env.closure!.escaped;
    exit = new Jump(env.closure!.env, env.code, value);
  } else {
    for (; target.closure !== null && !target.closure.isLambda; target = target.closure.env) {
      escaped ||= target.closure.escaped;
    }
    exit = new Jump(target, null, value);
    escaped ||= target.closure === null && target.code.sequence.kind !== "method";
  }
  if (!escaped) return jump(exit);
  vm.depth = depth;
  return runTask(jumpIfActive(exit, env));
}

/** A block that became a Proc may have outlived its frame, or be running in another fiber. */
function* jumpIfActive(exit: Jump, origin: Env): Task {
  const { target, block, value } = exit;
  let frame = yield* currentFrames();
  while (frame !== null && !(frame instanceof RubyFrame && frame.env === target)) frame = frame.caller;
  if (block !== null) {
    if (frame?.waiting && frame.origin.ops[frame.pc].block === block) return yield jump(exit);
    throw localJumpError("break from proc-closure", "break", value);
  }
  const { kind, name } = target!.code.sequence;
  if (frame !== null && kind === "class" && name === "singleton class") {
    // `class << self` runs in the method around it.
    return yield throwFrom(programFrame(frame.caller)!.env, "return", value, vm.depth);
  }
  const leavesFileFromEval = origin.code.sequence.kind === "eval" && (kind === "main" || kind === "top");
  if (frame !== null && kind !== "class" && !leavesFileFromEval) return yield jump(exit);
  throw localJumpError("unexpected return", "return", value);
}
