import type { ClassChange } from "../../object/class-change.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Replicator } from "../../object/world.ts";
import { type Aspect, aspectOf } from "./aspects.ts";
import { rememberBuiltin } from "./methods.ts";

/**
 * Until the first Ractor starts, this notes which parts of named modules the program has touched. Workers make their
 * own builtins, so for those that is all they need to be told.
 */
export class Journal implements Replicator {
  readonly touched: WeakMap<RModule, Set<Aspect>> = new WeakMap();
  readonly extensions: string[] = [];

  publish(change: ClassChange): void {
    // Variables change often, and all of them are the program's.
    if (change.kind === "instanceVariable" || change.kind === "classVariable") return;
    const target = change.target;
    const named = target instanceof RClass && target.attached instanceof RModule ? target.attached : target;
    // A module of the program's becomes a builtin if an extension reopens it.
    if (!named.hasPermanentName) return;
    if (change.kind === "method") rememberBuiltin(target, change.name);
    this.touched.set(target, (this.touched.get(target) ?? new Set<Aspect>()).add(aspectOf(change)));
  }

  installing(feature: string): void {
    this.extensions.push(feature);
  }
}
