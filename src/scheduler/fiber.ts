import { RBasic } from "../object/basic.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { inheritFlatly } from "../object/flat.ts";
import type { RHash } from "../object/hash.ts";
import { RArray } from "../object/array.ts";
import type { Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { callProc } from "../vm/call.ts";
import { Ending, driveWith } from "../vm/drive.ts";
import { Cell } from "../vm/env.ts";
import { ActionFrame, type Context, Frame, Jump, type Thrown } from "../vm/frame.ts";
import { Closure, type RProc, escape } from "../vm/proc.ts";
import { BUILTIN_WEIGHT, Stop, vm } from "../vm/state.ts";
import { jump, raise, unwind } from "../vm/unwind.ts";
import { currentFiber, currentThread, scheduler } from "./current.ts";
import type { SymbolTable } from "./symbol-table.ts";
import type { RThread } from "./thread.ts";
import type { Wait } from "./wait.ts";

export const enum FiberState {
  Uninitialized,
  Created,
  Running,
  /** In `Fiber.yield`, so only `resume` may continue it. */
  Yielded,
  /** In `transfer`, or in `resume` if `resuming` is set. */
  Suspended,
  Terminated,
}

/** It is its own Context, and flat, as a switch is mostly the cost of the objects that it touches. */
export class RFiber implements Context {
  state: FiberState;
  top: Frame | null;
  value: Value;
  thrown: Thrown | null;
  readonly thread: RThread;
  /** The fiber whose `resume` of this one has yet to return, and the reverse. */
  resumer: RFiber | null;
  resuming: RFiber | null;
  /** Whether it must unwind as soon as it runs again. */
  doomed: boolean;
  blocking: boolean;
  /** Its last wait for a Queue, which it uses again. */
  queueWait: Wait | null;
  killed: boolean;
  ownSerial: number | undefined;
  block: RProc | null;
  /** `Thread#[]` */
  locals: SymbolTable | null;
  /** `Fiber[]`. Fibers share one table, so a change replaces it. */
  storage: SymbolTable | null;
  inspected: Frame | null;
  baseException: RException | null;
  catches: Context["catches"];
  uncounted: number;

  constructor(shape: Shape, thread: RThread) {
    this.shape = shape;
    this.state = FiberState.Uninitialized;
    this.top = this.value = this.thrown = null;
    this.thread = thread;
    this.resumer = this.resuming = this.queueWait = null;
    this.ownSerial = undefined;
    this.uncounted = 0;
    this.doomed = this.blocking = this.killed = false;
    this.block = this.locals = this.storage = this.inspected = this.baseException = this.catches = null;
  }

  static root(thread: RThread): RFiber {
    const fiber = new RFiber(thread.gvl.scheduler.fiberShape, thread);
    fiber.state = FiberState.Running;
    fiber.blocking = true;
    return fiber;
  }

  /** Gives it the block that its first `resume` or `transfer` calls. */
  prepare(block: RProc, blocking: boolean): void {
    this.state = FiberState.Created;
    this.block = escape(block);
    this.blocking = blocking;
    this.storage = this.thread.fiber.storage;
  }

  push(frame: Frame): void {
    frame.caller = this.top;
    this.top = frame;
  }
}
export interface RFiber extends RBasic {}
inheritFlatly(RFiber, RBasic);

/** Calls the root block of a thread or fiber, which has its own `$~` and `$_`. */
export class StartFrame extends Frame {
  private readonly block: RProc;
  private readonly args: Value[];
  private readonly keywords: RHash | undefined;

  constructor(block: RProc, args: Value[], keywords: RHash | undefined) {
    super();
    this.block = block;
    this.args = args;
    this.keywords = keywords;
  }

  override resume(_value: Value, depth: number): Result {
    const block = this.block;
    vm.depth = depth;
    const root = block instanceof Closure ? block.rebind(block.self, { cell: new Cell() }) : block;
    if (vm.tracer !== null) return vm.tracer.startFiber(callProc.bind(null, root, this.args, this.keywords));
    return callProc(root, this.args, this.keywords);
  }
}

/** A fiber of the running thread that has yet to start. */
export function newFiber(block: RProc, blocking: boolean): RFiber {
  const fiber = new RFiber(scheduler().fiberShape, currentThread());
  fiber.prepare(block, blocking);
  return fiber;
}

export function fiberError(message: string): RException {
  return rubyError("FiberError", message);
}

/** What a switch gives to the other side. */
function packArguments(args: Value[], keywords: RHash | undefined): Value {
  if (keywords !== undefined) args.push(keywords);
  return args.length === 1 ? args[0] : args.length === 0 ? null : new RArray(args);
}

function enter(fiber: RFiber): void {
  fiber.state = FiberState.Running;
  vm.context = fiber.thread.fiber = fiber;
  if (scheduler().observer !== null || vm.tracer !== null || fiber.doomed) greet(fiber);
}

function greet(fiber: RFiber): void {
  scheduler().observer?.enterFiber(fiber);
  vm.tracer?.switchedFiber?.();
  if (!fiber.doomed) return;
  fiber.doomed = false;
  fiber.thrown = new Jump(null, null, fiber);
}

/** The value that a fiber goes on with. One that has yet to start is given the arguments themselves. */
function pass(fiber: RFiber, args: Value[], keywords: RHash | undefined): Value {
  if (fiber.state !== FiberState.Created) return packArguments(args, keywords);
  fiber.push(new StartFrame(fiber.block!, args, keywords));
  return null;
}

/** Why `from` cannot resume `fiber`, if it cannot. */
function resumeObstacle(fiber: RFiber, from: RFiber): string | null {
  if (fiber.state === FiberState.Uninitialized) return "uninitialized Fiber";
  if (fiber.state === FiberState.Terminated) return "attempt to resume a terminated fiber";
  if (fiber === from) return "attempt to resume the current fiber";
  if (fiber.resumer !== null) return "attempt to resume a resumed fiber (double resume)";
  if (fiber.resuming !== null) return "attempt to resume a resuming fiber";
  if (fiber.state === FiberState.Suspended) return "attempt to resume a transferring fiber";
  return fiber.thread === from.thread ? null : "fiber called across threads";
}

function transferObstacle(fiber: RFiber, from: RFiber): string | null {
  if (fiber.state === FiberState.Uninitialized) return "uninitialized Fiber";
  if (fiber.resuming !== null) return "attempt to transfer to a resuming fiber";
  if (fiber.state === FiberState.Yielded) return "attempt to transfer to a yielding fiber";
  if (fiber.thread !== from.thread) return "fiber called across threads";
  return fiber.state === FiberState.Terminated ? "dead fiber called" : null;
}

/** `Fiber#resume`. It takes over `args`. */
export function resumeFiber(fiber: RFiber, args: Value[], keywords?: RHash): Result {
  const from = currentFiber();
  if ((fiber.state !== FiberState.Yielded && fiber.state !== FiberState.Created) || fiber.thread !== from.thread) {
    return raise(fiberError(resumeObstacle(fiber, from)!));
  }
  return runOnTop(fiber, from, pass(fiber, args, keywords));
}

/** The same with one argument or none. */
export function resumeFiberWith(fiber: RFiber, value: Value | undefined): Result {
  const from = currentFiber();
  if (fiber.state === FiberState.Yielded && fiber.thread === from.thread) return runOnTop(fiber, from, value ?? null);
  return resumeFiber(fiber, value === undefined ? [] : [value]);
}

/** The target runs above its resumer's JavaScript frames, which unwind only if something else has to run. */
function runOnTop(fiber: RFiber, from: RFiber, given: Value): Result {
  from.state = FiberState.Suspended;
  from.resuming = fiber;
  fiber.resumer = from;
  enter(fiber);
  const depth = vm.depth;
  if (driveWith(fiber, given, depth + BUILTIN_WEIGHT) === Ending.Finished) finishFiber(fiber);
  vm.depth = depth;
  if (from.state === FiberState.Suspended || vm.staleCode) return unwind(Stop.Suspend);
  const { value, thrown } = from;
  from.value = from.thrown = null;
  return thrown === null ? value : jump(thrown);
}

/** `Fiber.yield` */
export function yieldFiber(value: Value): Result {
  const fiber = currentFiber();
  const resumer = fiber.resumer;
  if (resumer === null) return raise(fiberError("attempt to yield on a not resumed fiber"));
  fiber.state = FiberState.Yielded;
  fiber.resumer = resumer.resuming = null;
  resumer.value = value;
  enter(resumer);
  return unwind(Stop.Suspend);
}

/** As if `outer`, which is somewhere among the running fiber's resumers, had yielded. `takeUp` continues them all. */
export function setAside(outer: RFiber): Result {
  const resumer = outer.resumer!;
  currentFiber().state = FiberState.Suspended;
  outer.resumer = resumer.resuming = null;
  enter(resumer);
  return unwind(Stop.Suspend);
}

export function takeUp(outer: RFiber, inner: RFiber): Result {
  const from = currentFiber();
  from.state = FiberState.Suspended;
  from.resuming = outer;
  outer.resumer = from;
  enter(inner);
  return unwind(Stop.Suspend);
}

/** `Fiber#transfer` */
export function transferFiber(fiber: RFiber, args: Value[], keywords?: RHash): Result {
  const from = currentFiber();
  if (fiber === from) return packArguments(args, keywords);
  const obstacle = transferObstacle(fiber, from);
  if (obstacle !== null) return raise(fiberError(obstacle));
  fiber.value = pass(fiber, args, keywords);
  from.state = FiberState.Suspended;
  enter(fiber);
  return unwind(Stop.Suspend);
}

/** Hands the result of a fiber that has no frames left to its resumer, or else to the end of the root's chain. */
export function finishFiber(fiber: RFiber): void {
  let next = fiber.resumer;
  if (next !== null) fiber.resumer = next.resuming = null;
  else for (next = fiber.thread.rootFiber; next.resuming !== null;) next = next.resuming;
  const { value, thrown } = fiber;
  fiber.state = FiberState.Terminated;
  next.value = value;
  next.thrown = isKillOf(fiber, thrown) ? null : thrown;
  enter(next);
}

function isKillOf(fiber: RFiber, thrown: Thrown | null): boolean {
  return thrown instanceof Jump && thrown.target === null && thrown.value === fiber;
}

/** `Fiber#raise` */
export function raiseInFiber(fiber: RFiber, exception: RException): Result {
  while (fiber.resuming !== null) fiber = fiber.resuming;
  const from = currentFiber();
  if (fiber === from) return raise(exception);
  if (fiber.state === FiberState.Created) return raise(fiberError("cannot raise exception on unborn fiber"));
  if (fiber.thread === from.thread && fiber.state !== FiberState.Terminated)
    fiber.push(new ActionFrame(() => raise(exception)));
  return continueFiber(fiber);
}

/** Unwinds a fiber of the running thread: at once if it can run, and otherwise when its `resume` returns. */
export function killFiber(fiber: RFiber): Result {
  if (fiber === currentFiber()) return jump(new Jump(null, null, fiber));
  if (fiber.state === FiberState.Created) fiber.state = FiberState.Terminated;
  if (fiber.state === FiberState.Terminated) return null;
  if (fiber.thread !== currentThread()) return raise(fiberError("fiber called across threads"));
  fiber.doomed = true;
  return fiber.resuming === null ? continueFiber(fiber) : null;
}

function continueFiber(fiber: RFiber): Result {
  return fiber.state === FiberState.Suspended ? transferFiber(fiber, []) : resumeFiber(fiber, []);
}
