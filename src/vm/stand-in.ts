import type { MethodBody } from "../object/method-entry.ts";
import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { moduleNamed } from "../object/world.ts";
import { invoke } from "./call.ts";
import { core } from "./library.ts";
import type { RProc } from "./proc.ts";
import { perVM } from "./state.ts";

const HOLDER = "StandIns";

core.module(HOLDER, { hidden: true });
// They call their own helpers as primitives.
core.class("%Primitive", { includes: [HOLDER] });

/**
 * A method of the prelude's `StandIns`, to which a builtin hands a call that will run Ruby code. Once a VM has needed
 * it, the JIT inlines it in the builtin's place along with that code, so it must do all that the builtin does.
 */
export class StandIn {
  private readonly name: string;
  private readonly local: () => { body: MethodBody | null } = perVM(() => ({ body: null }));

  constructor(name: string) {
    this.name = name;
  }

  /** Null until it has been called. */
  get body(): MethodBody | null {
    return this.local().body;
  }

  call(self: Value, args: Value[], block: RProc | null = null): Result {
    const body = (this.local().body ??= moduleNamed(HOLDER).methods.get(this.name)!.body as MethodBody);
    return invoke(body, self, args, undefined, block);
  }
}
