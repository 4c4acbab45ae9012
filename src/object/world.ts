import { Assumption } from "./assumption.ts";
import type { ClassChange } from "./class-change.ts";
import type { RClass, RModule } from "./module.ts";
import type { Shape } from "./shape.ts";

/** The classes that the runtime itself needs by name. `classNamed` finds every other builtin one. */
export interface CoreClasses {
  readonly BasicObject: RClass;
  readonly Object: RClass;
  readonly Module: RClass;
  readonly Class: RClass;
  readonly Numeric: RClass;
  readonly Integer: RClass;
  readonly Float: RClass;
  readonly String: RClass;
  readonly Symbol: RClass;
  readonly Array: RClass;
  readonly Hash: RClass;
  readonly Range: RClass;
  readonly Proc: RClass;
  readonly NilClass: RClass;
  readonly TrueClass: RClass;
  readonly FalseClass: RClass;
  readonly Exception: RClass;
}

/** The shapes of plain new values, and the ones that stand for values that carry none. */
export interface CoreShapes {
  readonly string: Shape;
  readonly array: Shape;
  /** A long Array in use as a queue, for which reading `elements` is correct but slow. */
  readonly queue: Shape;
  readonly hash: Shape;
  readonly range: Shape;
  readonly proc: Shape;
  readonly fixnum: Shape;
  readonly bignum: Shape;
  readonly float: Shape;
  readonly symbol: Shape;
  readonly nil: Shape;
  readonly true: Shape;
  readonly false: Shape;
}

/** Carries class changes to other workers. */
export interface Replicator {
  /** Called before the change is made. It throws if the running Ractor may not make it. */
  publish(change: ClassChange): void;
  installing(extension: string): void;
  /** Runs `change` once every change of other workers has been applied, and before they can make another. */
  exclusively?(change: () => void): void;
}

/** One VM's classes. */
export class World {
  /** Builtin modules by full name, whatever has happened to their constants since. */
  readonly builtins: Map<string, RModule> = new Map();
  readonly constantAssumptions: Map<string, Assumption> = new Map();
  /** Every name under which a method uses its caller's `$~` or `$_`. */
  readonly cellMethodNames: Set<string> = new Set();
  /** Every name that some refinement defines. Other calls need not look for refinements. */
  readonly refinedNames: Set<string> = new Set();
  /** The newest singleton classes of objects, which no ancestor has adopted. */
  youngSingletons: RClass[] = [];
  replicator: Replicator | null = null;
  /** Until a Ractor starts, nobody needs to hear that a module's instance variable has changed. */
  readonly unshared: Assumption = new Assumption("the absence of Ractors");
  /** A disposable VM makes each core module only when it is first needed. */
  installDeferred: ((name: string) => RModule | undefined) | null = null;
  /** Whether a module holds its new heirs strongly, as it does the builtin ones. A WeakRef is slow to make and to collect. */
  keepsClasses: boolean = true;
}

// The running VM's. `enterVM` exchanges their contents.
export const world: World = new World();
export const classes = {} as CoreClasses;
export const shapes = {} as CoreShapes;

/** Makers of the builtin classes that exist only once they are asked for, such as Errno's. */
export const lateBuiltins = new Map<string, () => RModule>();

/** A builtin module by its full name. */
export function moduleNamed(name: string): RModule {
  const module = world.builtins.get(name) ?? lateBuiltins.get(name)?.() ?? world.installDeferred?.(name);
  if (module === undefined) throw new Error(`there is no builtin module named ${name}`);
  return module;
}

/** A builtin class by its full name, such as `Thread::Queue`. */
export function classNamed(name: string): RClass {
  return moduleNamed(name) as RClass;
}
