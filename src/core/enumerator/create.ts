import { RBasic } from "../../object/basic.ts";
import { inheritFlatly } from "../../object/flat.ts";
import type { RHash } from "../../object/hash.ts";
import type { Outcome } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import type { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { callProc } from "../../vm/call.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escape } from "../../vm/proc.ts";
import type { Cursor } from "./cursor.ts";

/** Works out `Enumerator#size` when it is asked for. A name is that of a method of the receiver, which takes the arguments. */
export type SizeFunction = (() => Outcome) | string;

const NO_ARGUMENTS: readonly Value[] = [];

/** A call that has been put off until there is a block for it. */
export class REnumerator {
  /** Undefined until it is initialized. */
  receiver: Value | undefined;
  method: string;
  args: readonly Value[];
  keywords: RHash | undefined;
  /** A value that responds to `call` is called with the arguments. */
  size: Value | SizeFunction;
  /** How far `next` has come. */
  cursor: Cursor | null;

  constructor(shape: Shape) {
    this.shape = shape;
    this.receiver = undefined;
    this.method = "each";
    this.args = NO_ARGUMENTS;
    this.keywords = undefined;
    this.size = null;
    this.cursor = null;
  }

  setCall(receiver: Value, method: string, args: readonly Value[], keywords?: RHash): this {
    this.receiver = receiver;
    this.method = method;
    this.args = args;
    this.keywords = keywords;
    return this;
  }
}
export interface REnumerator extends RBasic {}
inheritFlatly(REnumerator, RBasic);

/** What an iterator gives when it has no block. That of a lazy enumerator is lazy too. */
export function enumeratorFor(
  receiver: Value,
  name: string,
  args: readonly Value[],
  size: Value | SizeFunction = null,
  keywords?: RHash,
): REnumerator {
  const enumerator = new REnumerator(shapeFor(receiver)).setCall(receiver, name, args, keywords);
  enumerator.size = size;
  return enumerator;
}

function shapeFor(receiver: Value): Shape {
  const isLazy = receiver instanceof REnumerator && receiver.klass.inherits(classNamed("Enumerator::Lazy"));
  return classNamed(isLazy ? "Enumerator::Lazy" : "Enumerator").rootShape();
}

primitives.method(
  "enumerator",
  [param.value, param.value, param.rest, param.keywords, param.block],
  (_core, receiver, name, args, keywords, size) =>
    enumeratorFor(receiver, (name as RSymbol).name, args, escape(size) && (() => callProc(size, [])), keywords),
);

/** Naming the method that gives the size spares an iterator a block, which would put its locals on the heap. */
primitives.method(
  "sized_enumerator",
  [param.value, param.name, param.name, param.rest],
  (_core, receiver, name, sizer, args) => enumeratorFor(receiver, name, args, sizer),
);
