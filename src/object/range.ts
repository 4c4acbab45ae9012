import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";
import { shapes } from "./world.ts";

export class RRange extends RBasic {
  begin: Value;
  end: Value;
  exclusive: boolean;

  /** The default shape is a frozen Range's. */
  constructor(begin: Value, end: Value, exclusive: boolean, shape: Shape = shapes.range) {
    super(shape);
    this.begin = begin;
    this.end = end;
    this.exclusive = exclusive;
  }
}
