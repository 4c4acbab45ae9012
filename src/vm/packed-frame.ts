import type { RException } from "../object/exception.ts";
import { inheritFlatly } from "../object/flat.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Env } from "./env.ts";
import { Frame, MarkerFrame, type Thrown } from "./frame.ts";
import type { NativeMethod } from "./native-method.ts";
import type { Op } from "./op.ts";
import type { StackLayout } from "./stack-layout.ts";
import { vm } from "./state.ts";
import { returnPastStaleCode } from "./unwind.ts";

export const enum Link {
  /** It is being saved, or has been. */
  Stopped,
  /** A driver has continued it and still holds it, so if it stops again it stays where it is. */
  Running,
}

/** A compiled function's frames, all in one. A continuation that stops in its turn saves itself in the same one. */
export class PackedFrame {
  /** The builtin that it was calling, if that needs no frame except to be seen in backtraces. */
  builtin: NativeMethod | null;
  layout: StackLayout;
  values: unknown[];
  link: Link;

  constructor(layout: StackLayout, values: unknown[]) {
    this.caller = null;
    this.builtin = null;
    this.layout = layout;
    this.values = values;
    this.link = Link.Stopped;
  }

  get place(): StackLayout {
    return this.layout;
  }

  get handledException(): RException | null {
    return this.layout.mayHoldException ? this.layout.handledException(this.values) : null;
  }

  get count(): number {
    return this.layout.levels.length;
  }

  /** Compiled code calls this when a call has given UNWIND. Storing an object costs more than comparing it. */
  leave(depth: number): Result {
    const { jump: thrown, leftBuiltin } = vm;
    if (thrown !== null) return this.catchJump(thrown, depth);
    vm.leftBuiltin = null;
    return this.stopIn(leftBuiltin);
  }

  /** The same where it is known that no jump is passing. */
  stopIn(builtin: NativeMethod | null): typeof UNWIND {
    if (this.builtin !== builtin) this.builtin = builtin;
    if (this.link === Link.Running) {
      this.link = Link.Stopped;
    } else {
      this.caller = vm.saved;
      vm.saved = this;
    }
    return UNWIND;
  }

  private catchJump(thrown: Thrown, depth: number): Result {
    vm.jump = null;
    const result = this.abort(thrown, depth);
    return result === UNWIND ? result : returnPastStaleCode(result);
  }

  callIn(wanted: Env): Op | null {
    const { levels, ops } = this.layout;
    const level = levels.findIndex(({ env }) => env !== null && this.values[env] === wanted);
    return level < 0 ? null : ops[level];
  }

  unpacked(): Frame {
    const innermost = this.layout.unpack(this.values, this.layout.levels.length - 1, this.caller);
    if (this.builtin === null) return innermost;
    const marker = new MarkerFrame(this.builtin);
    marker.caller = innermost;
    return marker;
  }

  resume(value: Value, depth: number): Result {
    return this.layout.enter(this.layout.afterCall, this, value, depth);
  }

  abort(thrown: Thrown, depth: number): Result {
    return this.layout.abort(this, thrown, depth);
  }
}
export interface PackedFrame extends Frame {}
inheritFlatly(PackedFrame, Frame);
