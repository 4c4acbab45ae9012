import { RBasic } from "../object/basic.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import type { RHash } from "../object/hash.ts";
import { RArray } from "../object/array.ts";
import type { Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { callProc } from "../vm/call.ts";
import { Ending, drive } from "../vm/drive.ts";
import { Cell } from "../vm/env.ts";
import { ActionFrame, Context, Frame, Jump, type Thrown } from "../vm/frame.ts";
import { Closure, type RProc, escape } from "../vm/proc.ts";
import { BUILTIN_WEIGHT, Stop, vm } from "../vm/state.ts";
import { jump, raise, unwind } from "../vm/unwind.ts";
import { currentThread, scheduler } from "./current.ts";
import type { RThread } from "./thread.ts";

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

export class RFiber extends RBasic {
  readonly context: Context = new Context();
  readonly thread: RThread;
  state: FiberState = FiberState.Uninitialized;
  /** The fiber whose `resume` of this one has yet to return, and the reverse. */
  resumer: RFiber | null = null;
  resuming: RFiber | null = null;
  ownSerial: number | undefined = undefined;
  blocking: boolean = false;
  killed: boolean = false;
  /** Whether it must unwind as soon as it runs again. */
  doomed: boolean = false;
  block: RProc | null = null;
  /** `Thread#[]` */
  locals: Map<RSymbol, Value> | null = null;
  /** `Fiber[]`. Fibers share one table, so a change replaces it. */
  storage: ReadonlyMap<RSymbol, Value> | null = null;

  constructor(shape: Shape, thread: RThread) {
    super(shape);
    this.thread = thread;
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
}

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
  fiber.thread.fiber = fiber;
  vm.context = fiber.context;
  scheduler().observer?.enterFiber(fiber);
  vm.tracer?.switchedFiber?.();
  if (!fiber.doomed) return;
  fiber.doomed = false;
  fiber.context.thrown = new Jump(null, null, fiber);
}

function pass(fiber: RFiber, args: Value[], keywords: RHash | undefined): void {
  if (fiber.state === FiberState.Created) fiber.context.push(new StartFrame(fiber.block!, args, keywords));
  else fiber.context.value = packArguments(args, keywords);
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
  const thread = currentThread();
  if ((fiber.state !== FiberState.Yielded && fiber.state !== FiberState.Created) || fiber.thread !== thread) {
    return raise(fiberError(resumeObstacle(fiber, thread.fiber)!));
  }
  pass(fiber, args, keywords);
  return runOnTop(fiber, thread.fiber);
}

/** The same with one argument. */
export function resumeFiberWith(fiber: RFiber, value: Value): Result {
  const thread = currentThread();
  if (fiber.state !== FiberState.Yielded || fiber.thread !== thread) return resumeFiber(fiber, [value]);
  fiber.context.value = value;
  return runOnTop(fiber, thread.fiber);
}

/** The target runs above its resumer's JavaScript frames, which unwind only if something else has to run. */
function runOnTop(fiber: RFiber, from: RFiber): Result {
  from.state = FiberState.Suspended;
  from.resuming = fiber;
  fiber.resumer = from;
  enter(fiber);
  const depth = vm.depth;
  if (drive(fiber.context, depth + BUILTIN_WEIGHT) === Ending.Finished) finishFiber(fiber);
  vm.depth = depth;
  if (from.state === FiberState.Suspended || vm.staleCode) return unwind(Stop.Suspend);
  const context = from.context;
  const { value, thrown } = context;
  context.value = context.thrown = null;
  return thrown === null ? value : jump(thrown);
}

/** `Fiber.yield` */
export function yieldFiber(value: Value): Result {
  const fiber = currentThread().fiber;
  const resumer = fiber.resumer;
  if (resumer === null) return raise(fiberError("attempt to yield on a not resumed fiber"));
  fiber.state = FiberState.Yielded;
  fiber.resumer = resumer.resuming = null;
  resumer.context.value = value;
  enter(resumer);
  return unwind(Stop.Suspend);
}

/** As if `outer`, which is somewhere among the running fiber's resumers, had yielded. `takeUp` continues them all. */
export function setAside(outer: RFiber): Result {
  const resumer = outer.resumer!;
  currentThread().fiber.state = FiberState.Suspended;
  outer.resumer = resumer.resuming = null;
  enter(resumer);
  return unwind(Stop.Suspend);
}

export function takeUp(outer: RFiber, inner: RFiber): Result {
  const from = currentThread().fiber;
  from.state = FiberState.Suspended;
  from.resuming = outer;
  outer.resumer = from;
  enter(inner);
  return unwind(Stop.Suspend);
}

/** `Fiber#transfer` */
export function transferFiber(fiber: RFiber, args: Value[], keywords?: RHash): Result {
  const from = currentThread().fiber;
  if (fiber === from) return packArguments(args, keywords);
  const obstacle = transferObstacle(fiber, from);
  if (obstacle !== null) return raise(fiberError(obstacle));
  pass(fiber, args, keywords);
  from.state = FiberState.Suspended;
  enter(fiber);
  return unwind(Stop.Suspend);
}

/** Hands the result of a fiber that has no frames left to its resumer, or else to the end of the root's chain. */
export function finishFiber(fiber: RFiber): void {
  let next = fiber.resumer;
  if (next !== null) fiber.resumer = next.resuming = null;
  else for (next = fiber.thread.rootFiber; next.resuming !== null;) next = next.resuming;
  const { value, thrown } = fiber.context;
  fiber.state = FiberState.Terminated;
  next.context.value = value;
  next.context.thrown = isKillOf(fiber, thrown) ? null : thrown;
  enter(next);
}

function isKillOf(fiber: RFiber, thrown: Thrown | null): boolean {
  return thrown instanceof Jump && thrown.target === null && thrown.value === fiber;
}

/** `Fiber#raise` */
export function raiseInFiber(fiber: RFiber, exception: RException): Result {
  while (fiber.resuming !== null) fiber = fiber.resuming;
  const from = currentThread().fiber;
  if (fiber === from) return raise(exception);
  if (fiber.state === FiberState.Created) return raise(fiberError("cannot raise exception on unborn fiber"));
  if (fiber.thread === from.thread && fiber.state !== FiberState.Terminated)
    fiber.context.push(new ActionFrame(() => raise(exception)));
  return continueFiber(fiber);
}

/** Unwinds a fiber of the running thread: at once if it can run, and otherwise when its `resume` returns. */
export function killFiber(fiber: RFiber): Result {
  if (fiber === currentThread().fiber) return jump(new Jump(null, null, fiber));
  if (fiber.state === FiberState.Created) fiber.state = FiberState.Terminated;
  if (fiber.state === FiberState.Terminated) return null;
  if (fiber.thread !== currentThread()) return raise(fiberError("fiber called across threads"));
  fiber.doomed = true;
  return fiber.resuming === null ? continueFiber(fiber) : null;
}

function continueFiber(fiber: RFiber): Result {
  return fiber.state === FiberState.Suspended ? transferFiber(fiber, []) : resumeFiber(fiber, []);
}
