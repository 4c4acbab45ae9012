import { RArray } from "../../object/array.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import { RRange } from "../../object/range.ts";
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

/** Where the values come from. The commonest builtin iterators are simply indexed, and need no fiber. */
const enum Source {
  Fiber,
  Elements,
  Cycle,
  Times,
  Integers,
}

/** Counting on from here stays exact for longer than any program runs. */
const MAX_START = 2 ** 52;

function sourceOf(enumerator: REnumerator): Source {
  const { receiver, method, args, keywords } = enumerator;
  let source = Source.Fiber;
  if (receiver instanceof RArray) {
    if (method === "each" || method === "cycle") source = method === "each" ? Source.Elements : Source.Cycle;
  } else if (receiver instanceof RRange) {
    const { begin, end } = receiver;
    const counts = typeof begin === "number" && begin < MAX_START && (end === null || typeof end === "number");
    if (counts && method === "each") source = Source.Integers;
  } else if (typeof receiver === "number" && method === "times") {
    source = Source.Times;
  }
  if (source === Source.Fiber || args.length > 0 || keywords !== undefined) return Source.Fiber;
  return hasBuiltin(receiver!, method) && hasBuiltin(enumerator, "each") ? source : Source.Fiber;
}

/** The state of external iteration. */
export class Cursor {
  private readonly enumerator: REnumerator;
  private readonly receiver: Value | undefined;
  private readonly source: Source;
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
    this.enumerator = enumerator;
    this.receiver = enumerator.receiver;
    this.source = sourceOf(enumerator);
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
      if (this.source !== Source.Fiber) this.advance();
      else if (this.resume() === UNWIND) return vm.jump === null ? this.deliverLater(reading) : UNWIND;
    }
    return this.deliver(reading);
  }

  private advance(): void {
    if (this.index > 0) this.fed = undefined;
    this.lone = this.nextIndexed();
    if (this.lone === undefined) this.result = this.source === Source.Cycle ? null : this.receiver;
    else this.index++;
  }

  private nextIndexed(): Value | undefined {
    const { source, receiver } = this;
    if (source === Source.Times) return this.index < (receiver as number) ? this.index : undefined;
    if (source === Source.Integers) {
      const { begin, end, exclusive } = receiver as RRange;
      const next = (begin as number) + this.index;
      return end === null || next < (end as number) || (next === end && !exclusive) ? next : undefined;
    }
    const { elements } = receiver as RArray;
    if (source === Source.Cycle && this.index >= elements.length) this.index = 0;
    return this.index < elements.length ? elements[this.index] : undefined;
  }

  private resume(): Result {
    // After an exception, the next read starts again.
    if (this.fiber === null || this.fiber.state === FiberState.Terminated) return this.start();
    const fed = this.fed ?? null;
    this.fed = undefined;
    return resumeFiberWith(this.fiber, fed);
  }

  private start(): Result {
    return resumeFiber((this.fiber = newFiber(new NativeProc(() => this.run()), false)), []);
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
