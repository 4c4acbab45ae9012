import type { SourcePosition } from "../object/constant-entry.ts";
import { RException } from "../object/exception.ts";
import type { Task } from "../object/result.ts";
import type { Frame } from "./frame.ts";
import { RubyFrame } from "./ruby-frame.ts";
import { Stop, vm } from "./state.ts";
import { unwind } from "./unwind.ts";

// Compiled code keeps no record of its frames, so whoever wants to read them moves them to the heap first.
// That costs about as much as raising, so hot builtins must not do it.

/** The innermost frame outside the running Task. The frames are valid until the Task next calls Ruby. */
export function* currentFrames(): Task<Frame | null> {
  yield unwind(Stop.Inspect);
  return vm.context.top;
}

/** The first frame of the program's own code, from `top` outwards. */
export function programFrame(top: Frame | null): RubyFrame | null {
  let frame = top;
  while (frame !== null && !(frame instanceof RubyFrame && !frame.origin.sequence.builtin)) frame = frame.caller;
  return frame;
}

/** The Ruby code that called the running builtin. Whoever keeps its `env` sets `env.captured`. */
export function* callerFrame(): Task<RubyFrame | null> {
  return programFrame(yield* currentFrames());
}

export function* callerPosition(): Task<SourcePosition | null> {
  const frame = yield* callerFrame();
  if (frame === null) return null;
  const sequence = frame.origin.sequence;
  return { path: sequence.path, line: sequence.instructions[frame.pc].line };
}

/** `$!`: the exception of the innermost `rescue` or `ensure` that is running for one. */
export function handledException(top: Frame | null): RException | null {
  for (let frame = top; frame !== null; frame = frame.caller) {
    if (!(frame instanceof RubyFrame)) continue;
    for (const { start, end, index } of frame.origin.sequence.handlerRanges) {
      const held = frame.env.locals[index];
      if (start <= frame.pc && frame.pc < end && held instanceof RException) return held;
    }
  }
  return vm.context.baseException;
}
