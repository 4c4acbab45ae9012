import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { methodOf, realClassOf } from "../../object/class-of.ts";
import { className, knownSerialOf } from "../../object/describe.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { RModule } from "../../object/module.ts";
import { RObject, readSlot } from "../../object/object.ts";
import type { Task } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import { traitsOfPart } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed, shapes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { Env } from "../../vm/env.ts";
import { isFrozenLiteral } from "../../vm/literals.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import { Closure } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { entities } from "../replication/entities.ts";
import { Group, type Membership, Page, groups } from "./groups.ts";
import { isPlainKey, layoutIdOf } from "./layouts.ts";
import { Numbering } from "./numbering.ts";
import { CommonShape, HashFlag, MAX_NESTING, type Parcel, ParcelWriter, Tag } from "./parcel.ts";
import { PAGED_FLAG_BITS, PagedFlag, SYMBOL_CACHE_SIZE } from "./parcel.ts";
import { type Fact, isPlainData, portableIndexOf, portableOf, portables } from "./portable.ts";
import { type ShareabilityMemo, isShareable } from "./shareable.ts";
import { procMethodsOf, writeSingletonPlan } from "./singletons.ts";
import { placeIfTiny } from "./tiny.ts";

/** Why a graph is packed. A `result` is the value of a Ractor that has ended, and `share` fills a Group. */
export type Purpose = "copy" | "move" | "result" | "share";

/** Further into a message, tiny shareable objects are cheaper as one Group. */
const MAX_BEFORE_PAGED = 32;
const MANY_VALUES = 32;

const COPY_HOOKS = ["clone", "initialize_clone", "initialize_copy"];

class Packer implements ShareabilityMemo {
  /** Objects whose class has its own idea of copying, and which `clones` lacks. */
  uncloned: RBasic[] | null = null;
  private readonly out: ParcelWriter = new ParcelWriter();
  /** Every object that is inside the parcel, or that its clone stands for. */
  private readonly inside: Numbering<RBasic | Env> = new Numbering();
  private readonly purpose: Purpose;
  private readonly clones: Map<RBasic, RBasic> | null;
  private nesting: number = 0;
  private postponed: (RBasic | Env)[] | null = null;
  private shapes: Numbering<Shape> | null = null;
  /** By a shape's place in `shapes`: whether it has a hook for copying, once that has been asked. */
  private hooks: (boolean | undefined)[] | null = null;
  private links: Numbering<Group> | null = null;
  /** The shareable objects that have never crossed before. */
  private fresh: { readonly group: Group; readonly packer: Packer } | null = null;
  private resources: RBasic[] | null = null;
  private tainted: Set<RBasic> | null = null;

  constructor(purpose: Purpose, clones: Map<RBasic, RBasic> | null) {
    this.purpose = purpose;
    this.clones = clones;
  }

  get objects(): (RBasic | Env)[] {
    return this.inside.objects;
  }

  get unshareable(): Set<RBasic> {
    return (this.tainted ??= new Set());
  }

  isShared(object: RBasic): boolean {
    return this.fresh !== null && this.fresh.packer.inside.positionOf(object) >= 0;
  }

  /** Writes a value and everything that it reaches. */
  graph(value: Value): this {
    this.value(value);
    while (this.postponed?.length) this.contents(this.postponed.pop()!);
    return this;
  }

  /** Nothing is refused from here on. A parcel ends with the serial numbers that its objects keep, and their count. */
  finish(): Parcel {
    const { out, objects, fresh } = this;
    this.resources?.forEach((resource) => portableOf(resource)!.depart!(resource, this.purpose === "copy"));
    if (fresh !== null) groups().found(fresh.group, fresh.packer.finish(), fresh.packer.objects);
    let count = 0;
    for (let position = 0; this.purpose !== "copy" && position < objects.length; position++) {
      const serial = knownSerialOf(objects[position]);
      if (serial === undefined) continue;
      out.word(position).wide(serial);
      count++;
    }
    return out.word(count).finish(this.links?.objects);
  }

  private value(value: Value): void {
    const out = this.out;
    if (typeof value === "number") out.integer(value);
    else if (value === null) out.tag(Tag.Nil);
    else if (typeof value === "boolean") out.tag(value ? Tag.True : Tag.False);
    else if (typeof value === "bigint") out.tag(Tag.Bignum).bytes(value.toString(16));
    else if (value.shape !== undefined) this.reference(value, value.shape);
    else if (value instanceof RFloat) out.tag(Tag.Float).wide(value.value);
    else out.tag(Tag.Symbol, value.code & (SYMBOL_CACHE_SIZE - 1)).name(value.name);
  }

  /** The three commonest shapes need none of the tests in `object` (bench/ractors/copy_stream). */
  private reference(object: RBasic, shape: Shape): void {
    if (this.isRepeat(object)) return;
    if (shape === shapes.string) {
      const { traits, bytes } = object as RString;
      this.inside.add(object);
      this.out.tag(Tag.String, traitsOfPart(traits)).bytes(bytes).word(CommonShape.String);
    } else if (shape === shapes.array && this.nesting < MAX_NESTING) {
      const { elements } = object as RArray;
      this.inside.add(object);
      this.out.tag(Tag.Array).word(elements.length).word(CommonShape.Array);
      this.nesting++;
      this.values(elements);
      this.nesting--;
    } else if (shape === shapes.hash) {
      this.inside.add(object);
      const isRecord = this.hash(object as RHash);
      this.out.word(CommonShape.Hash);
      if (isRecord) this.recordContents(object as RHash);
      else this.fill(object);
    } else {
      this.object(object);
    }
  }

  private isRepeat(object: RBasic | Env): boolean {
    const position = this.inside.positionOf(object);
    if (position >= 0) this.out.tag(Tag.Again).word(position);
    return position >= 0;
  }

  private object(original: RBasic): void {
    const out = this.out;
    if (!isPlainData(original)) {
      if (original instanceof RModule) return void out.tag(Tag.Module).wide(entities().idOf(original));
      if (portableOf(original)?.kind === "canonical") return this.native(original);
    }
    if (original.shape.frozen && this.linked(original)) return;
    const object = this.clones?.get(original) ?? original;
    let isRecord = false;
    this.inside.add(original);

    if (object instanceof RString) out.tag(Tag.String, traitsOfPart(object.traits)).bytes(object.bytes);
    else if (object instanceof RArray) out.tag(Tag.Array).word(object.elements.length);
    else if (object instanceof RHash) isRecord = this.hash(object);
    else if (object instanceof RObject) out.tag(Tag.Object);
    else if (object instanceof Closure && (this.purpose === "result" || this.purpose === "share")) {
      out.tag(Tag.Closure, Number(object.isLambda)).wide(entities().idOf(object.code));
    } else this.native(object);
    const shapeIndex = this.shape(object);
    if (this.purpose === "copy" && shapeIndex >= 0 && !isPaged(original) && !this.clones?.has(original)) {
      if (((this.hooks ??= [])[shapeIndex] ??= hasCopyHook(object))) (this.uncloned ??= []).push(object);
    }
    if (isRecord) this.recordContents(object as RHash);
    else if (object.shape !== shapes.string) this.fill(object);
  }

  /** Says how a frozen object keeps its identity, if it is shareable, and whether that is all there is to write. */
  private linked(object: RBasic): boolean {
    let membership = groups().membershipOf(object);
    if (membership === undefined) {
      if (object instanceof RString && isFrozenLiteral(object)) {
        const out = this.out.tag(Tag.Literal, object.encoding.index).bytes(object.bytes);
        out.wide(knownSerialOf(object) ?? 0);
        return true;
      }
      if (this.purpose === "share") return false;
      const placed = this.fresh === null && this.objects.length < MAX_BEFORE_PAGED ? placeIfTiny(object) : "large";
      if (placed === "unshareable") return false;
      membership = placed === "large" ? this.addToFresh(object) : placed;
      if (membership === undefined) return false;
    }
    const { group, position } = membership;
    if (group instanceof Page) {
      const serial = knownSerialOf(object);
      const flags =
        (group.isSelfContained ? PagedFlag.SelfContained : 0) | (serial === undefined ? 0 : PagedFlag.HasSerial);
      this.out.tag(Tag.Paged, (position << PAGED_FLAG_BITS) | flags).wide(group.id);
      if (serial !== undefined) this.out.wide(serial);
      return false;
    }
    const links = (this.links ??= new Numbering());
    const known = links.positionOf(group);
    this.out.tag(Tag.Shared).word(known < 0 ? links.add(group) : known);
    this.out.word(position);
    return true;
  }

  private addToFresh(object: RBasic): Membership | undefined {
    if (!this.isShared(object) && !isShareable(object, this)) return undefined;
    const { group, packer } = (this.fresh ??= { group: new Group(), packer: new Packer("share", null) });
    if (!this.isShared(object)) packer.graph(object);
    return { group, position: packer.inside.positionOf(object) };
  }

  private keepsIdentity(hash: RHash): boolean {
    return this.purpose === "share" || isPaged(hash);
  }

  private native(object: RBasic): void {
    const index = portableIndexOf(object);
    const portable = portables[index ?? portables.length];
    if (index === undefined || (portable.kind === "result" && this.purpose !== "result")) throw this.refusal(object);
    const facts = portable.facts?.(object, this.purpose === "copy") ?? [];
    this.out.tag(Tag.Native, index).word(facts.length);
    for (const fact of facts) this.fact(fact);
    if (portable.depart !== undefined) (this.resources ??= []).push(object);
  }

  private fact(fact: Fact): void {
    if (typeof fact === "string") this.out.tag(Tag.String).name(fact);
    else if (fact === null) this.out.tag(Tag.Nil);
    else this.out.tag(Number.isSafeInteger(fact) ? Tag.Fixnum : Tag.Float).wide(fact);
  }

  private refusal(object: RBasic): RException {
    const name = className(object);
    if (this.purpose === "copy" && realClassOf(object).allocator === null)
      return typeError(`allocator undefined for ${name}`);
    return rubyError("Ractor::Error", `can not ${this.purpose === "copy" ? "copy" : "move"} ${name} object.`);
  }

  /** Gives its place in `shapes`, which is negative for a CommonShape. */
  private shape(object: RBasic): number {
    const { shape } = object;
    let index: number;
    let isNew = false;
    if (shape === shapes.string) index = CommonShape.String;
    else if (shape === shapes.array) index = CommonShape.Array;
    else if (shape === shapes.hash) index = CommonShape.Hash;
    else if (shape === shapes.string.asFrozen()) index = CommonShape.FrozenString;
    else {
      const known = (this.shapes ??= new Numbering()).positionOf(shape);
      isNew = known < 0;
      index = CommonShape.Count + (isNew ? this.shapes.add(shape) : known);
    }
    this.out.word(index);
    if (isNew) this.defineShape(object);
    return index - CommonShape.Count;
  }

  private defineShape(object: RBasic): void {
    const { shape, klass } = object;
    this.out.wide(entities().idOf(klass.isSingleton ? shape.transplant(realClassOf(object)) : shape));
    writeSingletonPlan(this.out, klass);
  }

  /** Says whether it goes as a record. The String keys of a shareable Hash have identities, so it cannot. */
  private hash(hash: RHash): boolean {
    const isSimple = hash.shape.count === 0 && !hash.klass.isSingleton && hash.fallback === null && flagsOf(hash) === 0;
    const layout = isSimple && this.nesting < MAX_NESTING ? layoutIdOf(hash, !this.keepsIdentity(hash)) : 0;
    if (layout === 0) this.out.tag(Tag.Hash);
    else this.out.tag(Tag.Record).wide(layout);
    return layout !== 0;
  }

  private recordContents(hash: RHash): void {
    this.nesting++;
    for (let at = 0, { size } = hash; at < size; at++) this.value(hash.valueAt(at));
    this.nesting--;
  }

  private fill(object: RBasic | Env): void {
    if (this.nesting === MAX_NESTING) return void (this.postponed ??= []).push(object);
    this.nesting++;
    this.contents(object);
    this.nesting--;
  }

  private contents(object: RBasic | Env): void {
    if (object instanceof Env) return this.envContents(object);
    if (this.shapes !== null && object.klass.isSingleton) this.list(procMethodsOf(object.klass) ?? []);
    for (let index = 0, { count } = object.shape; index < count; index++) this.value(readSlot(object, index));
    if (object instanceof RString || object instanceof RObject) return;
    if (object instanceof RArray) this.values(object.elements);
    else if (object instanceof RHash) this.hashContents(object);
    else if (object instanceof Closure) this.closureContents(object);
    else this.list(portableOf(object)!.parts?.(object) ?? []);
  }

  private values(values: readonly Value[]): void {
    const numbers = values.length < MANY_VALUES ? 0 : this.out.numbers(values);
    for (let index = numbers; index < values.length; index++) this.value(values[index]);
  }

  private list(values: readonly Value[]): void {
    this.out.word(values.length);
    this.values(values);
  }

  /** Keys keep their hash codes, which agree on every node, so unpacking never has to call `hash`. */
  private hashContents(hash: RHash): void {
    const copiesKeys = !hash.byIdentity && !this.keepsIdentity(hash);
    this.out.word(hash.size).word(flagsOf(hash));
    this.value(hash.fallback);
    for (let at = hash.next(0); at >= 0; at = hash.next(at + 1)) {
      const key = hash.keyAt(at);
      if (copiesKeys && isPlainKey(key)) this.out.tag(Tag.Key, traitsOfPart(key.traits)).bytes(key.bytes);
      else this.value(key);
      this.value(hash.valueAt(at));
      this.out.word(hash.codeAt(at));
    }
  }

  private closureContents({ env, self, context }: Closure): void {
    if (!this.isRepeat(env)) {
      this.inside.add(env);
      this.out.tag(Tag.Env).wide(entities().idOf(env.code));
      this.fill(env);
    }
    this.value(self);
    this.out.wide(context?.scope === undefined ? 0 : entities().idOf(context.scope));
    this.out.word(Number(context?.isIsolated ?? false));
  }

  private envContents({ self, block, closure, locals }: Env): void {
    this.list([self, block, closure, ...locals.map((local) => local ?? null)]);
  }
}

/** For an object that is inside a parcel. */
function isPaged(object: RBasic): boolean {
  return object.shape.frozen && groups().recognizes(object);
}

function flagsOf(hash: RHash): number {
  return (
    (hash.byIdentity ? HashFlag.ByIdentity : 0) |
    (hash.hasDefaultProc ? HashFlag.DefaultProc : 0) |
    (hash.isRuby2Keywords ? HashFlag.Ruby2Keywords : 0)
  );
}

function hasCopyHook(object: RBasic): boolean {
  return COPY_HOOKS.some((name) => {
    const method = methodOf(object, name);
    return method !== null && !isBuiltin(method);
  });
}

/** The parcel, or undefined if Ruby code has to copy some object first. It throws for what cannot cross. */
export function tryPack(value: Value, purpose: Purpose): Parcel | undefined {
  if (typeof value === "number") return new ParcelWriter().integer(value).word(0).finish();
  const packer = new Packer(purpose, null).graph(value);
  return packer.uncloned === null ? packer.finish() : undefined;
}

/** For a shareable value, or one that its Ractor has finished with. */
export function packResult(value: Value): Parcel {
  return tryPack(value, "result")!;
}

/** Copies as CRuby does, with `clone`, wherever that would run a program's own code. */
export function* packCopy(value: Value): Task<Parcel> {
  let clones: Map<RBasic, RBasic> | null = null;
  for (;;) {
    const packer: Packer = new Packer("copy", clones).graph(value);
    if (packer.uncloned === null) return packer.finish();
    for (const original of packer.uncloned) {
      const clone = yield send(original, "clone");
      if (!(clone instanceof RBasic) || clone === original) {
        throw rubyError("Ractor::Error", `can not copy ${className(original)} object.`);
      }
      // A clone that refers to itself must not be cloned again.
      (clones ??= new Map()).set(original, clone).set(clone, clone);
    }
  }
}

/** Packs a graph, and only then turns each unshareable object in it into a `Ractor::MovedObject`. */
export function packMove(value: Value): Parcel {
  const packer = new Packer("move", null).graph(value);
  const parcel = packer.finish();
  const moved = classNamed("Ractor::MovedObject");
  let before: Shape | undefined;
  let after!: Shape;
  for (const object of packer.objects as RBasic[]) {
    if (isPaged(object)) continue;
    if (object.shape !== before) {
      (before = object.shape).abandon();
      after = moved.rootShape(before.inlineSlots);
    }
    object.shape = after;
    // Builtins know a String or an Array by its JavaScript class.
    if (!(object instanceof RObject)) Object.setPrototypeOf(object, RBasic.prototype);
  }
  // Compiled code on the stack believes that these objects keep their classes.
  vm.staleCode = true;
  return parcel;
}
