import { RArray } from "../../object/array.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import { type Result, type Task, UNWIND } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { FiberState, type RFiber, newFiber, resumeFiber, resumeFiberWith, yieldFiber } from "../../scheduler/fiber.ts";
import { sendWith } from "../../vm/call.ts";
import { ActionFrame } from "../../vm/frame.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import { NativeProc } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { raise, saveFrame } from "../../vm/unwind.ts";
import type { REnumerator } from "./create.ts";

/** How one of `next`, `peek`, `next_values` and `peek_values` differs from the others. */
export interface Reading {
  readonly consumes: boolean;
  readonly packs: boolean;
}

/** The state of external iteration. `each` runs in a fiber, except that a plain Array is simply indexed. */
export class Cursor {
  private readonly enumerator: REnumerator;
  private readonly array: RArray | null;
  private index: number = 0;
  private fiber: RFiber | null = null;
  /** What `each` has yielded and nobody has consumed: a lone value, or else all of them. */
  private lone: Value | undefined = undefined;
  private several: Value[] | null = null;
  /** What `each` returned, once it has. */
  private result: Value | undefined = undefined;
  /** What the pending `yield` will give. */
  private fed: Value | undefined = undefined;

  constructor(enumerator: REnumerator) {
    const { receiver, method, args } = enumerator;
    const isPlain = receiver instanceof RArray && method === "each" && args.length === 0;
    this.enumerator = enumerator;
    this.array = isPlain && hasBuiltin(receiver, "each") && hasBuiltin(enumerator, "each") ? receiver : null;
  }

  get hasStarted(): boolean {
    return this.fiber !== null || this.index > 0;
  }

  feed(value: Value): void {
    if (this.fed !== undefined) throw typeError("feed value already set");
    this.fed = value;
  }

  read(reading: Reading): Result {
    if (this.lone === undefined && this.several === null && this.result === undefined) {
      if (this.array !== null) this.advanceIn(this.array);
      else if (this.resume() === UNWIND) return vm.jump === null ? this.deliverLater(reading) : UNWIND;
    }
    return this.deliver(reading);
  }

  private advanceIn(array: RArray): void {
    if (this.index > 0) this.fed = undefined;
    if (this.index < array.elements.length) this.lone = array.elements[this.index++];
    else this.result = array;
  }

  private resume(): Result {
    // After an exception, the next read starts again.
    if (this.fiber === null || this.fiber.state === FiberState.Terminated) {
      return resumeFiber((this.fiber = newFiber(new NativeProc(() => this.run()), false)), []);
    }
    const fed = this.fed ?? null;
    this.fed = undefined;
    return resumeFiberWith(this.fiber, fed);
  }

  private *run(): Task {
    const pause = new NativeProc((values, keywords) => {
      if (keywords !== undefined) values.push(keywords);
      if (values.length === 1) this.lone = values[0];
      else this.several = values;
      return yieldFiber(null);
    });
    pause.unary = (value) => {
      this.lone = value;
      return yieldFiber(null);
    };
    this.result = yield sendWith(this.enumerator, "each", [], undefined, pause);
    return null;
  }

  private deliverLater(reading: Reading): Result {
    return saveFrame(new ActionFrame(() => this.deliver(reading)));
  }

  private deliver(reading: Reading): Result {
    const lone = this.lone;
    if (lone === undefined) return this.deliverSeveral(reading);
    if (reading.consumes) this.lone = undefined;
    return reading.packs ? lone : new RArray([lone]);
  }

  private deliverSeveral({ consumes, packs }: Reading): Result {
    const values = this.several;
    if (values === null) return raise(rubyError("StopIteration", "iteration reached an end", { result: this.result }));
    if (consumes) this.several = null;
    return packs && values.length === 0 ? null : new RArray(values.slice());
  }
}
