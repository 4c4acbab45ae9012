import { RBasic } from "../object/basic.ts";
import { shapeOf } from "../object/class-of.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { methodFinder } from "../object/method-finder.ts";
import { type Result, type Task, UNWIND } from "../object/result.ts";
import { RString, newString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { captureBacktrace } from "./backtrace.ts";
import { builtinFinderByShape } from "./builtin-finder.ts";
import { send } from "./call.ts";
import { checkSend, inspect } from "./conversion.ts";
import { ActionFrame, type Context, type Frame, type Thrown, ValueFrame } from "./frame.ts";
import { NativeMethod } from "./native-method.ts";
import { guardRecursion } from "./recursion.ts";
import { Link, PackedFrame } from "./packed-frame.ts";
import { mapResult } from "./results.ts";
import { handledException, unpackToProgram } from "./stack.ts";
import { MAX_FRAMES, Stop, vm } from "./state.ts";
import { runTask } from "./task.ts";
import { jump, raiseCaught, returnPastStaleCode, saveFrame, saveLeftBuiltin } from "./unwind.ts";

const COUNT_INTERVAL = 25_000;

export const enum Ending {
  /** No frame is left. The context holds the value, or what was thrown. */
  Finished,
  /** Something returned `unwind(Stop.Suspend)`, or the poller asked for it. */
  Suspended,
  /** The JavaScript stack must be empty before this goes on. A nested driver returns `unwind(Stop.Flush)`. */
  Flushed,
}

/**
 * Runs a fiber's frames, one at a time, until it ends or stops. The caller has set `vm.context`.
 * `depth` is zero on an empty JavaScript stack, and `vm.depth` when a builtin drives one fiber on top of another.
 */
export function drive(context: Context, depth: number): Ending {
  if (depth === 0) vm.staleCode = false;
  const { top, value, thrown } = context;
  context.value = context.thrown = null;
  return driveOn(context, top, thrown === null ? value : jump(thrown), depth);
}

/** The same on top of another fiber. One that stops again in the frame that it had stopped in changes no link. */
export function driveWith(context: Context, value: Value, depth: number): Ending {
  const { top, thrown } = context;
  if (thrown !== null || !(top instanceof PackedFrame)) {
    context.value = value;
    return drive(context, depth);
  }
  let result: Result;
  top.link = Link.Running;
  try {
    result = top.resume(value, depth);
  } catch (fault) {
    result = raiseCaught(fault);
  }
  if (top.link === Link.Running) return driveOn(context, top.caller, result, depth);
  return vm.saved === null && vm.stop === Stop.Suspend ? Ending.Suspended : driveOn(context, top, UNWIND, depth);
}

/** Goes on from a `result` that is on its way to `top`. */
function driveOn(context: Context, top: Frame | null, result: Result, depth: number): Ending {
  // Storing a new frame in an old Context costs a write barrier, so `top` is kept here while frames only return.
  context.top = null;
  for (;;) {
    let value: Value = null;
    let thrown: Thrown | null = null;
    if (result !== UNWIND) {
      value = result;
    } else if (vm.jump !== null) {
      thrown = vm.jump;
      vm.jump = null;
    } else {
      context.top = linkSavedFrames(context, top);
      if (vm.stop === Stop.Suspend && context.uncounted < COUNT_INTERVAL) return Ending.Suspended;
      const ending = serveStop(context, depth);
      if (ending !== null) return ending;
      ({ top, thrown } = context);
      context.top = context.thrown = null;
    }
    if (top === null) {
      context.value = value;
      context.thrown = thrown;
      return Ending.Finished;
    }
    const frame: Frame = top;
    // V8 keeps one cache for each variable's property, so the commonest frame has a branch and a variable to itself.
    if (frame instanceof PackedFrame) {
      const packed: PackedFrame = frame;
      packed.link = Link.Running;
      try {
        result = thrown === null ? packed.resume(value, depth) : packed.abort(thrown, depth);
      } catch (fault) {
        result = raiseCaught(fault);
      }
      if (packed.link === Link.Running) top = packed.caller;
    } else {
      top = frame.caller;
      try {
        result = thrown === null ? frame.resume(value, depth) : frame.abort(thrown, depth);
      } catch (fault) {
        result = raiseCaught(fault);
      }
    }
  }
}

/** Does what the frames were saved for. Null means that the fiber goes on, with whatever the context has to throw. */
function serveStop(context: Context, depth: number): Ending | null {
  const { top } = context;
  const stop = vm.stop;
  let thrown: Thrown | null = null;
  if (stop === Stop.Overflow || (context.uncounted >= COUNT_INTERVAL && stop !== Stop.Raise))
    thrown = checkDepth(context);
  if (stop === Stop.Suspend) {
    if (thrown !== null) context.thrown = thrown;
    return Ending.Suspended;
  }
  if (stop === Stop.Inspect || stop === Stop.Unpack) {
    context.inspected = stop === Stop.Unpack ? unpackToProgram(top!) : top!.caller;
  } else if (stop === Stop.Raise) {
    thrown = completeException(context, vm.raised!);
    vm.raised = null;
  } else if (stop === Stop.Sample) {
    vm.sampler!.take(top);
  }
  context.thrown = thrown;
  if (depth > 0) return stop === Stop.Flush || stop === Stop.Overflow || vm.staleCode ? Ending.Flushed : null;
  vm.staleCode = false;
  return null;
}

/** Turns the saved frames round onto `top`. As in `drive`, a PackedFrame has its own branch. */
function linkSavedFrames(context: Context, top: Frame | null): Frame | null {
  if (vm.leftBuiltin !== null) saveLeftBuiltin();
  for (let saved = vm.saved, next; saved !== null; top = saved, saved = next) {
    context.uncounted++;
    if (saved instanceof PackedFrame) {
      const packed: PackedFrame = saved;
      next = packed.caller;
      packed.caller = top;
    } else {
      next = saved.caller;
      saved.caller = top;
    }
  }
  vm.saved = null;
  return top;
}

/** The calls at and below frames that have been counted, so that a deep stack is not walked again at each overflow. */
const knownDepths = new WeakMap<Frame, number>();

/** A recursion that stops at each level, as for a `sleep`, never fills the JavaScript stack. So counting has a turn too. */
function checkDepth(context: Context): RException | null {
  context.uncounted = 0;
  return isTooDeep(context.top)
    ? completeException(context, rubyError("SystemStackError", "stack level too deep"))
    : null;
}

function isTooDeep(top: Frame | null): boolean {
  // The top frame is about to run, and may be saved as another.
  const first = top?.caller ?? null;
  let count = 0;
  let frame = first;
  for (; frame !== null && !knownDepths.has(frame); frame = frame.caller) count += frame.count;
  if (frame !== null) count += knownDepths.get(frame)!;
  if (first !== null) knownDepths.set(first, count);
  return count > MAX_FRAMES;
}

const keepsBacktraceLazily = builtinFinderByShape("set_backtrace", { "Exception#set_backtrace": true });

/** Gives an exception its backtrace and cause. Null means that a frame was pushed to throw it later. */
function completeException(context: Context, exception: RException): RException | null {
  const wantsBacktrace = exception.trace === null && !exception.backtrace && !keepsBacktraceLazily(exception.shape);
  if (!exception.backtrace) {
    exception.trace ??= captureBacktrace(context.top);
    exception.backtrace = undefined;
  }
  if (exception.cause === undefined) {
    const cause = handledException(context.top);
    exception.cause = isCausedBy(cause, exception) ? null : cause;
  }
  if (exception.unfinished?.length === 1) finishPlainly(exception, exception.unfinished[0]);
  if (exception.unfinished === null && !wantsBacktrace) return exception;
  context.push(
    new ActionFrame(() => mapResult(runTask(finishRaising(exception, wantsBacktrace)), () => jump(exception))),
  );
  return null;
}

const plainInspector = methodFinder("inspect", (method) =>
  method?.body instanceof NativeMethod &&
  /^(String|Symbol|Integer|Float|NilClass)#(inspect|to_s)$/.test(method.body.label)
    ? method.body.body
    : null,
);

/** Most messages show a key or an operand whose `inspect` runs no Ruby. */
function finishPlainly(exception: RException, { subject, after }: { subject: Value; after: string }): void {
  const shown = plainInspector(shapeOf(subject))?.(subject);
  if (!(shown instanceof RString) || !shown.isAscii) return;
  exception.unfinished = null;
  exception.addToMessage(shown.bytes + after);
}

function isCausedBy(effect: RException | null, exception: RException): boolean {
  for (let link = effect; link; link = link.cause as RException | null) if (link === exception) return true;
  return false;
}

/** The part of raising that calls Ruby: `inspect` for the message, and an override of `set_backtrace`. */
function* finishRaising(exception: RException, wantsBacktrace: boolean): Task {
  const parts = exception.unfinished ?? [];
  exception.unfinished = null;
  const message = exception.message as RString;
  for (const { subject, after } of parts) {
    // Inspecting a frozen object may try to change it.
    const shown =
      subject instanceof RBasic ? guardRecursion("error message", subject, inspect(subject)) : inspect(subject);
    message.append((yield* shown) ?? newString(" ..."));
    message.append(newString(after));
  }
  if (wantsBacktrace) yield* checkSend(exception, "set_backtrace", yield send(exception, "backtrace"));
  return null;
}

/** Makes a stopped fiber run `action` first. If that returns, the fiber goes on as it would have. */
export function interruptWith(context: Context, action: () => Result): void {
  const { value, thrown } = context;
  context.push(thrown === null ? new ValueFrame(value) : new ActionFrame(() => jump(thrown)));
  context.push(new ActionFrame(action));
  context.thrown = null;
}

/** Continues frames that compiled code gave up on, in its place on the JavaScript stack. */
export function runFrames(innermost: Frame, depth: number): Result {
  let result: Result = null;
  for (let frame: Frame | null = innermost, caller; frame !== null; frame = caller) {
    caller = frame.caller;
    const thrown = vm.jump;
    vm.jump = null;
    if (result !== UNWIND) result = frame.resume(result, depth);
    else result = thrown === null ? saveFrame(frame) : frame.abort(thrown, depth);
  }
  return result === UNWIND ? result : returnPastStaleCode(result);
}
