import { singletonClassOf } from "../object/class-of.ts";
import type { Visibility } from "../object/method-entry.ts";
import type { RModule } from "../object/module.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import type { Activation } from "./refinements.ts";

/** One level of lexical nesting: what CRuby calls a cref. */
export class Scope {
  readonly parent: Scope | null;
  /** From the block form of `class_eval` or `instance_eval`, which moves `def` but not constants. */
  readonly onlyDefines: boolean;
  /** What a bare `private` or `module_function` set. */
  visibility: Visibility | "module_function" = "public";
  /** From `using` and `refine`, newest first. */
  activations: readonly Activation[] = [];
  /** The module, or for `instance_eval` the object, whose singleton class is made only if something is defined. */
  readonly subject: Value;
  readonly isSingleton: boolean;

  constructor(subject: Value, parent: Scope | null, onlyDefines: boolean = false, isSingleton: boolean = false) {
    this.subject = subject;
    this.parent = parent;
    this.onlyDefines = onlyDefines;
    this.isSingleton = isSingleton;
  }

  /** Where `def` defines. It throws for an object that can have no singleton class. */
  get module(): RModule {
    return this.isSingleton ? singletonClassOf(this.subject) : (this.subject as RModule);
  }

  copy(): Scope {
    const copy = new Scope(this.subject, this.parent, this.onlyDefines, this.isSingleton);
    copy.visibility = this.visibility;
    copy.activations = this.activations;
    return copy;
  }

  /** The innermost scope that constants and class variables belong to. */
  get lexical(): Scope {
    return this.onlyDefines ? this.parent!.lexical : this;
  }
}

/** The scope of a file's top level. */
export function topScope(): Scope {
  const scope = new Scope(classes.Object, null);
  scope.visibility = "private";
  return scope;
}
