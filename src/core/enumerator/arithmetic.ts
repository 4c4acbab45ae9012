import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { REnumerator } from "./create.ts";

/** What `Numeric#step` and `Range#step` give. The call that it remembers is only for `inspect`. */
export class RArithmeticSequence extends REnumerator {
  readonly begin: Value;
  readonly end: Value;
  readonly step: Value;
  readonly exclusive: boolean;

  constructor(begin: Value, end: Value, step: Value, exclusive: boolean) {
    super(classNamed("Enumerator::ArithmeticSequence").rootShape());
    this.begin = begin;
    this.end = end;
    this.step = step;
    this.exclusive = exclusive;
  }
}

// Primitive.arithmetic_sequence(begin, end, step, exclusive, receiver, :method, *args, **keywords)
primitives.method(
  "arithmetic_sequence",
  [param.value, param.value, param.value, param.value, param.value, param.name, param.rest, param.keywords],
  (_core, begin, end, step, exclusive, receiver, name, args, keywords) =>
    new RArithmeticSequence(begin, end, step, exclusive === true).setCall(receiver, name, args, keywords),
);
