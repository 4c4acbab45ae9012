import { inheritFlatly } from "./flat.ts";
import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";
import { shapes } from "./world.ts";

export class RRange {
  begin: Value;
  end: Value;
  exclusive: boolean;

  /** The default shape is a frozen Range's. */
  constructor(begin: Value, end: Value, exclusive: boolean, shape: Shape = shapes.range) {
    this.shape = shape;
    this.begin = begin;
    this.end = end;
    this.exclusive = exclusive;
  }
}
export interface RRange extends RBasic {}
inheritFlatly(RRange, RBasic);
