import type { SourcePosition } from "../object/constant-entry.ts";
import type { RException } from "../object/exception.ts";
import type { Task } from "../object/result.ts";
import { type Cell, cellOf } from "./env.ts";
import type { Frame } from "./frame.ts";
import { RubyFrame } from "./ruby-frame.ts";
import { Stop, vm } from "./state.ts";
import { unwind } from "./unwind.ts";

// Compiled code keeps no record of its frames, so whoever wants to read them moves them to the heap first.
// That costs about as much as raising, so hot builtins must not do it.

/** The innermost frame outside the running Task. The frames are valid until the Task next calls Ruby. */
export function savedFrames(): Task<Frame | null> {
  return framesAfter(Stop.Inspect);
}

function* framesAfter(stop: Stop): Task<Frame | null> {
  const context = vm.context;
  yield unwind(stop);
  const frames = context.inspected;
  context.inspected = null;
  return frames;
}

/** The first frame of the program's own code outside `inner`. Compiled code further out stays compiled. */
export function unpackToProgram(inner: Frame): RubyFrame | null {
  for (let frame: Frame | null = inner; frame !== null;) {
    frame = frame.caller &&= frame.caller.unpacked();
    if (frame instanceof RubyFrame && !frame.origin.sequence.builtin) return frame;
  }
  return null;
}

/** The Ruby code that called the running builtin. Whoever keeps its `env` sets `env.captured`. */
export function* callerFrame(): Task<RubyFrame | null> {
  return (yield* framesAfter(Stop.Unpack)) as RubyFrame | null;
}

/** The `$~` and `$_` of that code, for a builtin that the prelude may have called. */
export function* callerCell(): Task<Cell | null> {
  const frame = yield* callerFrame();
  if (frame === null) return null;
  frame.env.captured = true;
  return cellOf(frame.env);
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
    const held = frame.handledException;
    if (held !== null) return held;
  }
  return vm.context.baseException;
}

/** The same for the running fiber. Its answer spares an `ensure` that reads `$!` each time from asking again. */
export function* currentException(): Task<RException | null> {
  const exception = handledException(yield* savedFrames());
  if (exception === null) vm.outsideHandlers = vm.context;
  return exception;
}
