import { RBasic } from "../object/basic.ts";
import type { RException } from "../object/exception.ts";
import { inheritFlatly } from "../object/flat.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import type { Code } from "./code.ts";
import type { Env } from "./env.ts";
import type { NativeMethod } from "./native-method.ts";
import type { Op } from "./op.ts";
import type { StackLayout } from "./stack-layout.ts";
import { vm } from "./state.ts";

/** A `break`, `return` or `throw` on its way to its frame, or the end of a fiber. Only `ensure` sees it pass. */
export class Jump {
  /** The frame to stop at. Null stops at none, which is how a thread or fiber is killed. */
  readonly target: Env | null;
  /** For `break`, the block whose call ends. Otherwise the target returns. */
  readonly block: Code | null;
  readonly value: Value;

  constructor(target: Env | null, block: Code | null, value: Value) {
    this.shape = classes.BasicObject.rootShape();
    this.target = target;
    this.block = block;
    this.value = value;
  }
}
export interface Jump extends RBasic {}
inheritFlatly(Jump, RBasic);

export type Thrown = RException | Jump;

/** An instruction in progress or several, a method that has yet to start, or a builtin. */
export type Place = Op | StackLayout | Code | NativeMethod;

/** A call in progress, off the JavaScript stack. A frame that runs again is unlinked until it is next saved. */
export class Frame {
  caller: Frame | null = null;

  /** What the frame shows in a backtrace, if anything. */
  get place(): Place | null {
    return null;
  }

  /** The exception for which it is running a `rescue` or `ensure`. */
  get handledException(): RException | null {
    return null;
  }

  /** How many calls it stands for. */
  get count(): number {
    return 1;
  }

  /** The instruction that the activation with these variables is at, if that is among this frame's calls. */
  callIn(_env: Env): Op | null {
    return null;
  }

  /** The same calls as one frame each, innermost first. */
  unpacked(): Frame {
    return this;
  }

  /** Goes on with the value of the call that it was waiting for. */
  resume(value: Value, _depth: number): Result {
    return value;
  }

  /** Goes on after that call was left by an exception or a jump. */
  abort(thrown: Thrown, _depth: number): Result {
    vm.jump = thrown;
    return UNWIND;
  }
}

/** Gives its own value, whatever the call above it gave. */
export class ValueFrame extends Frame {
  private readonly value: Value;

  constructor(value: Value) {
    super();
    this.value = value;
  }

  override resume(): Result {
    return this.value;
  }
}

/** A body that has nothing left to do but appear in backtraces. */
export class MarkerFrame extends Frame {
  private readonly body: Code | NativeMethod;

  constructor(body: Code | NativeMethod) {
    super();
    this.body = body;
  }

  override get place(): Code | NativeMethod {
    return this.body;
  }
}

/** Starts something, such as a fiber's block, with the value that it is resumed with. */
export class ActionFrame extends Frame {
  private readonly action: (value: Value) => Result;

  constructor(action: (value: Value) => Result) {
    super();
    this.action = action;
  }

  override resume(value: Value, depth: number): Result {
    vm.depth = depth;
    return this.action(value);
  }
}

/** A fiber's stack. While the fiber runs, `drive` holds the frames and `top` means nothing. */
export class Context {
  top: Frame | null = null;
  /** The frames that a builtin asked for, on their way to it. */
  inspected: Frame | null = null;
  /** What `top` goes on with. Once there are no frames left, how the fiber ended. */
  value: Value = null;
  thrown: Thrown | null = null;
  /** What `$!` is outside every handler, as in `at_exit` blocks. */
  baseException: RException | null = null;
  /** The active `catch` calls, outermost first. */
  catches: { readonly tag: Value; readonly env: Env }[] | null = null;
  /** How many frames it has saved since its depth was last counted. */
  uncounted: number = 0;

  push(frame: Frame): void {
    frame.caller = this.top;
    this.top = frame;
  }
}
