import { Assumption } from "./assumption.ts";
import type { Lookup } from "./method-lookup.ts";
import type { RClass } from "./module.ts";

let nextShapeId = 0;
const SHARED_CODES = 17;

const MAX_REBUILT_VARIABLES = 32;

/**
 * A node in a class's tree of layouts. An edge adds one instance variable or freezes.
 *
 * The class is part of the shape, so one comparison tells compiled code which method to call, where an
 * instance variable is, and that the object is not frozen. Variable `i` is in slot `i` of the object
 * while `i < inlineSlots`, and in `spilled[i - inlineSlots]` after that.
 */
export class Shape {
  readonly id: number = nextShapeId++;
  /** For hashing. Short-lived classes share a few, so that the caches keep only a few of them alive. */
  readonly code: number;
  readonly klass: RClass;
  readonly inlineSlots: number;
  readonly frozen: boolean;
  readonly count: number;
  /** What each `methodFinder` has found for this shape. */
  findings: ({ readonly lookup: Lookup; readonly found: unknown } | null)[] | null = null;
  /** Shared down an unbranched chain, so it may hold entries at `count` and beyond. */
  private readonly indexes: Map<string, number> | null;
  private children: Map<string, Shape> | null = null;
  private frozenChild: Shape | null = null;
  private knownPermanence: Assumption | null | undefined = undefined;

  constructor(
    klass: RClass,
    inlineSlots: number,
    frozen: boolean = false,
    count: number = 0,
    indexes: Map<string, number> | null = null,
  ) {
    this.code = klass.isAdopted ? this.id : this.id % SHARED_CODES;
    this.klass = klass;
    this.inlineSlots = inlineSlots;
    this.frozen = frozen;
    this.count = count;
    this.indexes = indexes;
  }

  /** Holds while no object has exchanged this shape for another. Only plain objects' shapes are followed. */
  get permanence(): Assumption | null {
    if (this.knownPermanence === undefined)
      this.knownPermanence =
        this.inlineSlots > 0 && !this.klass.isRestless ? new Assumption("an object's shape") : null;
    return this.knownPermanence;
  }

  /** Call before an object takes a shape that no method here gave. */
  abandon(): void {
    if (this.knownPermanence) this.klass.isRestless = true;
    this.knownPermanence?.invalidate();
    this.knownPermanence = null;
  }

  /** The variable's position, or -1. */
  indexOf(name: string): number {
    const index = this.indexes?.get(name);
    return index !== undefined && index < this.count ? index : -1;
  }

  names(): string[] {
    return this.indexes === null ? [] : [...this.indexes.keys()].slice(0, this.count);
  }

  /** The shapes that have grown from this one. A null name is the edge that freezes. */
  get edges(): [name: string | null, child: Shape][] {
    const added = [...(this.children ?? [])];
    return this.frozenChild === null ? added : [...added, [null, this.frozenChild]];
  }

  withVariable(name: string): Shape {
    if (this.frozen) return this.transplant(this.klass, [...this.names(), name]);
    this.children ??= new Map();
    let child = this.children.get(name);
    if (child === undefined) {
      this.abandon();
      const indexes =
        this.indexes?.size === this.count ? this.indexes : new Map(this.names().map((known, index) => [known, index]));
      indexes.set(name, this.count);
      child = new Shape(this.klass, this.inlineSlots, false, this.count + 1, indexes);
      this.children.set(name, child);
    }
    return child;
  }

  /** A large layout leaves the tree, where each removal would add a branch as long as itself. */
  withoutVariable(name: string): Shape {
    this.abandon();
    const kept = this.names().filter((other) => other !== name);
    if (kept.length <= MAX_REBUILT_VARIABLES) return this.transplant(this.klass, kept);
    const indexes = new Map<string, number>();
    for (const other of kept) indexes.set(other, indexes.size);
    return new Shape(this.klass, this.inlineSlots, this.frozen, kept.length, indexes);
  }

  asFrozen(): Shape {
    if (this.frozen) return this;
    if (this.frozenChild === null) this.abandon();
    return (this.frozenChild ??= new Shape(this.klass, this.inlineSlots, true, this.count, this.indexes));
  }

  /** A shape of the same size and frozenness in the tree of `klass`. */
  transplant(klass: RClass, names: readonly string[] = this.names()): Shape {
    this.abandon();
    let shape = klass.rootShape(this.inlineSlots);
    for (const name of names) shape = shape.withVariable(name);
    return this.frozen ? shape.asFrozen() : shape;
  }
}
