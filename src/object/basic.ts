import type { RClass } from "./module.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";

/** Every value with an identity of its own. Its shape gives its class, its frozenness and its instance variables. */
export class RBasic {
  shape: Shape;
  /** Instance variables beyond the inline slots. The property is added on first use, so most objects lack it. */
  declare spilled?: Value[];

  constructor(shape: Shape) {
    this.shape = shape;
  }

  /** The singleton class if there is one. `realClassOf` skips it. */
  get klass(): RClass {
    return this.shape.klass;
  }

  get frozen(): boolean {
    return this.shape.frozen;
  }
}
