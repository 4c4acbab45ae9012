import { RBasic } from "./basic.ts";
import type { ConstantEntry } from "./constant-entry.ts";
import type { MethodRow } from "./method-entry.ts";
import type { Lookup } from "./method-lookup.ts";
import { nameSerial } from "./name-serial.ts";
import { Shape } from "./shape.ts";
import type { Value } from "./value.ts";
import { world } from "./world.ts";

/** Makes an uninitialized instance, given its class's empty shape. */
export type Allocator = (shape: Shape) => RBasic;

/** What compiled code needs to know of a Struct or Data class. */
export interface MemberLayout {
  readonly members: readonly Value[];
  /** The hidden instance variable of each member. */
  readonly variables: readonly string[];
  readonly keywordInit: Value;
  /** The shape of a frozen instance that has member `i` in slot `i`, and nothing else. */
  readonly frozen: Shape;
}

/** Compiled code keeps one of these for as long as the `constantAssumption` of its name holds. */
export interface ClassVariable {
  value: Value;
}

/** A module or class. Everything here that Ruby can observe changes only through `changeClass`. */
export class RModule extends RBasic {
  name: string | null = null;
  /** False for a name under an anonymous module, or from `set_temporary_name`. */
  hasPermanentName: boolean = false;
  /** This module between what is prepended to it and what it includes, in lookup order. */
  chain: RModule[] = [this];
  readonly constants: Map<string, ConstantEntry> = new Map();
  classVariables: Map<string, ClassVariable> | null = null;
  /** Fills the method table on first use, so that start-up does not pay for classes that a program never touches. */
  populate: ((table: Map<string, MethodRow>) => void) | null = null;
  cachedAncestors: readonly RModule[] | null = null;
  private table: Map<string, MethodRow> | null = null;
  private heirs: (RModule | WeakRef<RModule>)[] = [];
  private heirsAfterSweep: number = 0;

  get methods(): Map<string, MethodRow> {
    if (this.table === null) {
      this.table = new Map();
      this.populate?.(this.table);
    }
    return this.table;
  }

  /** Whether the runtime made it, so that every worker has its own under the same name. */
  get isBuiltin(): boolean {
    return this.name !== null && world.builtins.get(this.name) === this;
  }

  get fixedSerial(): number | undefined {
    return this.isBuiltin ? nameSerial(this.name!) : undefined;
  }

  get ancestors(): readonly RModule[] {
    return this.chain;
  }

  /** Whether `other` is this module or one of its ancestors. */
  inherits(other: RModule): boolean {
    return this.ancestors.includes(other);
  }

  /** The subclasses of a class, singleton classes too, or whatever has a module in its chain. Oldest first. */
  liveHeirs(): RModule[] {
    const live: RModule[] = [];
    this.heirs = this.heirs.filter((reference) => {
      const heir = reference instanceof WeakRef ? reference.deref() : reference;
      return heir !== undefined && live.push(heir) > 0;
    });
    this.heirsAfterSweep = live.length;
    return live;
  }

  addHeir(heir: RModule): void {
    if (heir instanceof RClass && !heir.isAdopted) return;
    if (world.keepsClasses) this.heirs.push(heir);
    else if (this.heirs.push(new WeakRef(heir)) > 2 * this.heirsAfterSweep + 64) this.liveHeirs();
  }
}

export class RClass extends RModule {
  /** Null for BasicObject, and for a class that `Class.allocate` made. */
  superclass: RClass | null = null;
  /** The classes from the root down to this one. Unlike `ancestors`, it never changes once there is a superclass. */
  lineage: readonly RClass[] = [this];
  /** The object whose singleton class this is. */
  attached: Value | undefined = undefined;
  /** `object` makes an RObject, and null forbids allocation. */
  allocator: Allocator | "object" | null = null;
  /** The empty shape of new instances, chosen at the first allocation. */
  instanceShape: Shape | null = null;
  /** Where a Struct or Data class keeps its members, once src/core/struct has worked that out. */
  memberLayout: MemberLayout | null = null;
  /** Whether an instance has left a shape that compiled code took for permanent. Others probably will too. */
  isRestless: boolean = false;
  /** False for a new singleton class, which its ancestors do not list among their heirs yet. */
  isAdopted: boolean = true;
  /** Set while it has cached nothing and hears of no change. It must be called before the class is used again. */
  wake: ((klass: RClass) => void) | null = null;
  readonly lookups: Map<string, Lookup> = new Map();
  readonly rootShapes: Shape[] = [];

  get isSingleton(): boolean {
    return this.attached !== undefined;
  }

  override get ancestors(): readonly RModule[] {
    return this.cachedAncestors ?? this.listAncestors();
  }

  private listAncestors(): readonly RModule[] {
    this.wake?.(this);
    return (this.cachedAncestors = this.chain.concat(this.superclass?.ancestors ?? []));
  }

  /** Whether this is `other` or a subclass of it. `depth` is the last index of the other's lineage. */
  descendsFrom(other: RClass, depth: number): boolean {
    return depth < this.lineage.length && this.lineage[depth] === other;
  }

  override inherits(other: RModule): boolean {
    return other instanceof RClass ? this.descendsFrom(other, other.lineage.length - 1) : super.inherits(other);
  }

  /** The shape of an instance with no instance variables. Only an RObject has inline slots. */
  rootShape(inlineSlots: number = 0): Shape {
    const known = this.rootShapes;
    for (let index = 0; index < known.length; index++)
      if (known[index].inlineSlots === inlineSlots) return known[index];
    const shape = new Shape(this, inlineSlots);
    this.rootShapes.push(shape);
    return shape;
  }
}
