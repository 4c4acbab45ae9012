import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { methodOf, realClassOf } from "../../object/class-of.ts";
import { className, knownSerialOf, reserveSerials } from "../../object/describe.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { RModule } from "../../object/module.ts";
import { RObject, readSlot } from "../../object/object.ts";
import type { Task } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed, shapes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { Env } from "../../vm/env.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import { Closure } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { entities } from "../replication/entities.ts";
import { Numbering, WordBuffer } from "./buffers.ts";
import { Group, groups } from "./groups.ts";
import { CommonShape, FLOAT, FLOAT_HALVES, HashFlag, MAX_NESTING, NO_LINKS, type Parcel, Tag } from "./parcel.ts";
import { type Fact, isPlainData, portableIndexOf, portableOf, portables } from "./portable.ts";
import { type ShareabilityMemo, isShareable } from "./shareable.ts";

/** Why a graph is packed. A `result` is the value of a Ractor that has ended, and `share` fills a Group. */
export type Purpose = "copy" | "move" | "result" | "share";

const COPY_HOOKS = ["clone", "initialize_clone", "initialize_copy"];

class Packer implements ShareabilityMemo {
  readonly words: WordBuffer = new WordBuffer();
  text: string = "";
  /** Every object that is inside the parcel, or that its clone stands for. */
  private readonly inside: Numbering = new Numbering();
  /** Objects whose class has its own idea of copying, and which `clones` lacks. */
  readonly uncloned: RBasic[] = [];
  private readonly purpose: Purpose;
  private readonly clones: Map<RBasic, RBasic> | null;
  private nesting: number = 0;
  private postponed: (RBasic | Env)[] | null = null;
  private shapeIndexes: Map<Shape, number> | null = null;
  private hookedShapes: Set<Shape> | null = null;
  private links: Map<Group, number> | null = null;
  /** The shareable objects that have never crossed before. */
  private fresh: { readonly group: Group; readonly packer: Packer } | null = null;
  private resources: RBasic[] | null = null;
  private tainted: Set<RBasic> | null = null;

  constructor(purpose: Purpose, clones: Map<RBasic, RBasic> | null) {
    this.purpose = purpose;
    this.clones = clones;
  }

  get objects(): (RBasic | Env)[] {
    return this.inside.objects as (RBasic | Env)[];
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

  /** Nothing is refused from here on. */
  finish(): Parcel {
    this.resources?.forEach((resource) => portableOf(resource)!.release!(resource));
    if (this.fresh !== null) this.fresh.packer.seal(this.fresh.group);
    return {
      words: this.words.take(),
      start: 0,
      text: this.text,
      links: this.links ? [...this.links.keys()] : NO_LINKS,
    };
  }

  /** A group's parcel ends with the members that had a serial number before, and where that list begins. */
  seal(group: Group): void {
    const { objects, words } = this;
    const end = words.size;
    objects.forEach((member, position) => {
      const serial = knownSerialOf(member);
      if (serial !== undefined) words.put(position).put(serial);
    });
    words.put(end);
    group.id = reserveSerials(objects.length);
    group.parcel = this.finish();
    group.members = objects;
    groups().byId.set(group.id, group);
    groups().add(group);
  }

  private value(value: Value): void {
    const words = this.words;
    if (typeof value === "number") words.put(Tag.Fixnum).put(value);
    else if (value instanceof RBasic) this.object(value);
    else if (value instanceof RSymbol) this.tagged(Tag.Symbol).name(value.name);
    else if (value instanceof RFloat) this.float(value.value);
    else if (typeof value === "bigint") this.tagged(Tag.Bignum).bytes(value.toString(16));
    else words.put(value === null ? Tag.Nil : value ? Tag.True : Tag.False);
  }

  private tagged(tag: Tag): this {
    this.words.put(tag);
    return this;
  }

  private float(value: number): void {
    FLOAT[0] = value;
    this.words.put(Tag.Float).put(FLOAT_HALVES[0]).put(FLOAT_HALVES[1]);
  }

  private bytes(bytes: string): void {
    this.words.put(bytes.length);
    this.text += bytes;
  }

  /** Any JavaScript string. A negative length says that the units are in `words`. */
  private name(name: string): void {
    let units = 0;
    for (let index = 0; index < name.length; index++) units |= name.charCodeAt(index);
    if (units < 256) return this.bytes(name);
    this.words.put(-name.length);
    for (let index = 0; index < name.length; index++) this.words.put(name.charCodeAt(index));
  }

  private isRepeat(object: object): boolean {
    const position = this.inside.positionOf(object);
    if (position >= 0) this.words.put(Tag.Again).put(position);
    return position >= 0;
  }

  private object(original: RBasic): void {
    if (this.isRepeat(original)) return;
    if (!isPlainData(original)) {
      if (original instanceof RModule) return void this.words.put(Tag.Module).put(entities().idOf(original));
      if (portableOf(original)?.kind === "canonical") return this.native(original);
    }
    if (original.frozen && this.linked(original)) return;
    const object = this.clones?.get(original) ?? original;
    this.inside.add(original);

    if (object instanceof RString) {
      this.tagged(Tag.String).shape(object).words.put(object.encoding.index);
      this.bytes(object.bytes);
    } else if (object instanceof RArray) this.tagged(Tag.Array).shape(object);
    else if (object instanceof RHash) this.tagged(Tag.Hash).shape(object);
    else if (object instanceof RObject) this.tagged(Tag.Object).shape(object);
    else if (object instanceof Closure && (this.purpose === "result" || this.purpose === "share")) {
      this.tagged(Tag.Closure).shape(object).words.put(entities().idOf(object.code)).put(Number(object.isLambda));
    } else this.native(object);
    if (this.hookedShapes?.has(object.shape) && !this.clones?.has(original)) this.uncloned.push(object);
    this.fill(object);
  }

  /** Refers to a frozen object in a Group, if it is shareable. */
  private linked(object: RBasic): boolean {
    let membership = groups().membershipOf(object);
    if (membership === undefined) {
      if (this.purpose === "share" || !(this.isShared(object) || isShareable(object, this))) return false;
      const { group, packer } = (this.fresh ??= { group: new Group(), packer: new Packer("share", null) });
      if (!this.isShared(object)) packer.graph(object);
      membership = { group, position: packer.inside.positionOf(object) };
    }
    const links = (this.links ??= new Map());
    if (!links.has(membership.group)) links.set(membership.group, links.size);
    this.words.put(Tag.Shared).put(links.get(membership.group)!).put(membership.position);
    return true;
  }

  private native(object: RBasic): void {
    const index = portableIndexOf(object);
    const portable = portables[index ?? portables.length];
    if (index === undefined || (portable.kind === "result" && this.purpose !== "result")) throw this.refusal(object);
    const facts = portable.facts?.(object, this.purpose === "copy") ?? [];
    this.words.put(Tag.Native).put(index).put(facts.length);
    for (const fact of facts) this.fact(fact);
    if (portable.kind !== "canonical") this.shape(object);
    if (portable.release !== undefined && this.purpose !== "copy") (this.resources ??= []).push(object);
  }

  private fact(fact: Fact): void {
    if (typeof fact === "string") this.tagged(Tag.String).name(fact);
    else if (fact === null) this.words.put(Tag.Nil);
    else if (Number.isSafeInteger(fact)) this.words.put(Tag.Fixnum).put(fact);
    else this.float(fact);
  }

  private refusal(object: RBasic): RException {
    const name = className(object);
    if (this.purpose === "copy" && realClassOf(object).allocator === null)
      return typeError(`allocator undefined for ${name}`);
    return rubyError("Ractor::Error", `can not ${this.purpose === "copy" ? "copy" : "move"} ${name} object.`);
  }

  private shape(object: RBasic): this {
    const shape = object.shape;
    let index: number | undefined;
    if (shape === shapes.string) index = CommonShape.String;
    else if (shape === shapes.array) index = CommonShape.Array;
    else if (shape === shapes.hash) index = CommonShape.Hash;
    else index = (this.shapeIndexes ??= new Map()).get(shape);
    if (index === undefined) this.defineShape(object);
    else this.words.put(index);
    return this;
  }

  private defineShape(object: RBasic): void {
    const { shape, klass } = object;
    const index = CommonShape.Count + this.shapeIndexes!.size;
    this.shapeIndexes!.set(shape, index);
    this.words
      .put(index)
      .put(entities().idOf(realClassOf(object)))
      .put(shape.inlineSlots)
      .put(Number(shape.frozen))
      .put(shape.count);
    for (const name of shape.names()) this.name(name);
    // An object's singleton class crosses as its chain, in which zero stands for itself if it has no methods.
    const chain = klass.isSingleton ? klass.chain : [];
    this.words.put(chain.length).put(chain.indexOf(klass));
    for (const link of chain) this.words.put(link === klass && klass.methods.size === 0 ? 0 : entities().idOf(link));
    const isHook = (name: string): boolean => {
      const method = methodOf(object, name);
      return method !== null && !isBuiltin(method);
    };
    if (this.purpose === "copy" && COPY_HOOKS.some(isHook)) (this.hookedShapes ??= new Set()).add(shape);
  }

  private fill(object: RBasic | Env): void {
    if (this.nesting === MAX_NESTING) return void (this.postponed ??= []).push(object);
    this.nesting++;
    this.contents(object);
    this.nesting--;
  }

  private contents(object: RBasic | Env): void {
    if (object instanceof Env) return this.envContents(object);
    for (let index = 0; index < object.shape.count; index++) this.value(readSlot(object, index));
    if (object instanceof RString || object instanceof RObject) return;
    if (object instanceof RArray) this.list(object.elements);
    else if (object instanceof RHash) this.hashContents(object);
    else if (object instanceof Closure) this.closureContents(object);
    else this.list(portableOf(object)!.parts?.(object) ?? []);
  }

  private list(values: readonly Value[]): void {
    this.words.put(values.length);
    for (let index = 0; index < values.length; index++) this.value(values[index]);
  }

  /** Keys keep their hash codes, which agree on every node, so unpacking never has to call `hash`. */
  private hashContents(hash: RHash): void {
    const flags =
      (hash.byIdentity ? HashFlag.ByIdentity : 0) |
      (hash.hasDefaultProc ? HashFlag.DefaultProc : 0) |
      (hash.isRuby2Keywords ? HashFlag.Ruby2Keywords : 0);
    const keyShape = hash.byIdentity || this.purpose === "share" ? null : shapes.string.asFrozen();
    this.words.put(hash.size).put(flags);
    this.value(hash.fallback);
    for (let at = hash.next(0); at >= 0; at = hash.next(at + 1)) {
      const key = hash.keyAt(at);
      if (key instanceof RString && key.shape === keyShape) {
        this.words.put(Tag.Key).put(key.encoding.index);
        this.bytes(key.bytes);
      } else {
        this.value(key);
      }
      this.value(hash.valueAt(at));
      this.words.put(hash.codeAt(at));
    }
  }

  private closureContents({ env, self, context }: Closure): void {
    if (!this.isRepeat(env)) {
      this.inside.add(env);
      this.words.put(Tag.Env).put(entities().idOf(env.code));
      this.fill(env);
    }
    this.value(self);
    this.words.put(context?.scope === undefined ? 0 : entities().idOf(context.scope));
  }

  private envContents({ self, block, closure, locals }: Env): void {
    this.list([self, block, closure, ...locals.map((local) => local ?? null)]);
  }
}

/** The parcel, or undefined if Ruby code has to copy some object first. It throws for what cannot cross. */
export function tryPack(value: Value, purpose: Purpose): Parcel | undefined {
  if (typeof value === "number") return { words: [Tag.Fixnum, value], start: 0, text: "", links: NO_LINKS };
  const packer = new Packer(purpose, null).graph(value);
  return packer.uncloned.length === 0 ? packer.finish() : undefined;
}

/** For a shareable value, or one that its Ractor has finished with. */
export function packResult(value: Value): Parcel {
  return tryPack(value, "result")!;
}

/** Copies as CRuby does, with `clone`, wherever that would run a program's own code. */
export function* packCopy(value: Value): Task<Parcel> {
  const clones = new Map<RBasic, RBasic>();
  for (;;) {
    const packer = new Packer("copy", clones).graph(value);
    if (packer.uncloned.length === 0) return packer.finish();
    for (const original of packer.uncloned) {
      const clone = yield send(original, "clone");
      if (!(clone instanceof RBasic) || clone === original) {
        throw rubyError("Ractor::Error", `can not copy ${className(original)} object.`);
      }
      // A clone that refers to itself must not be cloned again.
      clones.set(original, clone).set(clone, clone);
    }
  }
}

/** Packs a graph, and only then turns each unshareable object in it into a `Ractor::MovedObject`. */
export function packMove(value: Value): Parcel {
  const packer = new Packer("move", null).graph(value);
  const parcel = packer.finish();
  const moved = classNamed("Ractor::MovedObject");
  for (const object of packer.objects as RBasic[]) {
    object.shape = moved.rootShape(object.shape.inlineSlots);
    // Builtins know a String or an Array by its JavaScript class.
    if (!(object instanceof RObject)) Object.setPrototypeOf(object, RBasic.prototype);
  }
  // Compiled code on the stack believes that these objects keep their classes.
  vm.staleCode = true;
  return parcel;
}
