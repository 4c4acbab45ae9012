import { inheritFlatly } from "./flat.ts";
import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";
import { shapes } from "./world.ts";

/** V8 ends the process if an array this long has to grow, since it asks for half as much room again. */
export const MAX_GROWING_LENGTH = 89_000_000;

export class RArray {
  /** Owned by this Array alone, and without holes. Compiled code reads and writes it directly. */
  elements: Value[];

  constructor(elements: Value[], shape: Shape = shapes.array) {
    this.shape = shape;
    this.elements = elements;
  }
}
export interface RArray extends RBasic {}
inheritFlatly(RArray, RBasic);
