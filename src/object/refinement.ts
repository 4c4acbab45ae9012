import { RModule } from "./module.ts";
import type { Shape } from "./shape.ts";

/** The methods that `refine` puts in front of a module's own, for the code that asks for them with `using`. */
export class Refinement extends RModule {
  readonly target: RModule;
  /** The module whose body called `refine`. */
  readonly namespace: RModule;

  constructor(shape: Shape, target: RModule, namespace: RModule) {
    super(shape);
    this.target = target;
    this.namespace = namespace;
  }
}
