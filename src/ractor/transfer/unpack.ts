import { encodingAt } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { adoptSerial } from "../../object/describe.ts";
import { RFloat } from "../../object/float.ts";
import { identityCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import type { RClass, RModule } from "../../object/module.ts";
import { RObject, objectConstructor, writeSlot } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import type { Code } from "../../vm/code.ts";
import { Env } from "../../vm/env.ts";
import { quickCode } from "../../vm/hash-keys.ts";
import { Closure, escape } from "../../vm/proc.ts";
import type { Scope } from "../../vm/scope.ts";
import { entities } from "../replication/entities.ts";
import { type Group, forEachNeededGroup, groups } from "./groups.ts";
import { CommonShape, FLOAT, FLOAT_HALVES, HashFlag, MAX_NESTING, type Parcel, Tag } from "./parcel.ts";
import { type Fact, portableOf, portables } from "./portable.ts";

/** The chain of an object's singleton class, in which `own` is the place of the class itself. */
interface SingletonPlan {
  readonly chain: readonly (RModule | null)[];
  readonly own: number;
}

/** Words are stored as doubles, and V8 would go on treating a small Integer as one. */
function compact(number: number): number {
  return (number | 0) === number ? number | 0 : number;
}

class Unpacker {
  readonly objects: (RBasic | Env)[] = [];
  at: number;
  private readonly parcel: Parcel;
  private readonly words: readonly number[];
  private textAt: number = 0;
  private nesting: number = 0;
  private postponed: (RBasic | Env)[] | null = null;
  private readonly shapes: Shape[] = [shapes.string, shapes.array, shapes.hash];
  private singletonPlans: (SingletonPlan | undefined)[] | null = null;
  /** The elements so far of the lists that are being read. */
  private pending: Value[] | null = null;
  private pendingEnd: number = 0;
  private lastShapeIndex: number = 0;
  /** Those with a key whose code may depend on an identity that the copy does not have. */
  private doubtfulHashes: RHash[] | null = null;

  constructor(parcel: Parcel) {
    this.parcel = parcel;
    this.words = parcel.words;
    this.at = parcel.start;
  }

  graph(): Value {
    const value = this.value();
    while (this.postponed?.length) this.contents(this.postponed.pop()!);
    return value;
  }

  repairHashes(): void {
    this.doubtfulHashes?.forEach(rehash);
  }

  private small(): number {
    return this.words[this.at++] | 0;
  }

  private entity<T extends RModule | Code | Scope>(): T {
    return entities().get(this.words[this.at++]) as T;
  }

  private text(): string {
    const length = this.small();
    if (length >= 0) return this.parcel.text.slice(this.textAt, (this.textAt += length));
    let text = "";
    while (text.length < -length) text += String.fromCharCode(this.small());
    return text;
  }

  private float(): number {
    FLOAT_HALVES[0] = this.small();
    FLOAT_HALVES[1] = this.small();
    return FLOAT[0];
  }

  private string(shape: Shape): RString {
    const encoding = encodingAt(this.small());
    return new RString(this.text(), encoding, shape);
  }

  private value(): Value {
    const tag: Tag = this.small();
    switch (tag) {
      case Tag.Fixnum:
        return compact(this.words[this.at++]);
      case Tag.Symbol:
        return symbol(this.text());
      case Tag.String:
        return this.enter(this.string(this.shape()));
      case Tag.Key:
        return this.string(shapes.string.asFrozen());
      case Tag.Array:
        return this.enter(new RArray([], this.shape()));
      case Tag.Hash:
        return this.enter(new RHash(this.shape()));
      case Tag.Object: {
        const shape = this.shape();
        return this.enter(new (objectConstructor(shape.inlineSlots))(shape));
      }
      case Tag.Float:
        return new RFloat(this.float());
      case Tag.Again:
        return this.objects[this.small()] as RBasic;
      case Tag.Shared:
        return membersOf(this.parcel.links[this.small()])[this.small()] as RBasic;
      case Tag.Module:
        return this.entity<RModule>();
      case Tag.Native:
        return this.native();
      case Tag.Closure: {
        const shape = this.shape();
        // `contents` supplies the environment.
        return this.enter(escape(new Closure(this.entity<Code>(), null!, null, this.small() === 1, null, shape)));
      }
      case Tag.Bignum: {
        const digits = this.text();
        return digits.startsWith("-") ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
      }
      default:
        return tag === Tag.Nil ? null : tag === Tag.True;
    }
  }

  private enter(object: RBasic): RBasic {
    this.objects.push(object);
    const plan = this.singletonPlans?.[this.lastShapeIndex];
    if (plan !== undefined) giveSingleton(object, plan);
    return this.fill(object);
  }

  private fill<T extends RBasic | Env>(object: T): T {
    if (this.nesting === MAX_NESTING) {
      (this.postponed ??= []).push(object);
    } else {
      this.nesting++;
      this.contents(object);
      this.nesting--;
    }
    return object;
  }

  private native(): RBasic {
    const portable = portables[this.small()];
    const facts: Fact[] = [];
    for (let count = this.small(); count > 0; count--) {
      const tag: Tag = this.small();
      if (tag === Tag.Fixnum) facts.push(compact(this.words[this.at++]));
      else facts.push(tag === Tag.Nil ? null : tag === Tag.Float ? this.float() : this.text());
    }
    if (portable.kind === "canonical") return portable.create(facts, shapes.string);
    const shape = this.shape();
    const object = portable.create(facts, shape);
    object.shape = shape;
    return this.enter(object);
  }

  private shape(): Shape {
    const index = (this.lastShapeIndex = this.small());
    return index < CommonShape.Count ? this.shapes[index] : (this.shapes[index] ??= this.defineShape(index));
  }

  private defineShape(index: number): Shape {
    const klass = this.entity<RClass>();
    const sent = klass.rootShape(this.small());
    // Objects from elsewhere get the layout of those made here, which keeps call sites monomorphic.
    let shape = klass.allocator === "object" && sent.inlineSlots > 0 ? (klass.instanceShape ??= sent) : sent;
    const frozen = this.small() === 1;
    for (let count = this.small(); count > 0; count--) shape = shape.withVariable(this.text());
    const length = this.small();
    const own = this.small();
    if (length > 0) {
      const chain = Array.from({ length }, () => this.entity<RModule>() ?? null);
      (this.singletonPlans ??= [])[index] = { chain, own };
    }
    return frozen ? shape.asFrozen() : shape;
  }

  private contents(object: RBasic | Env): void {
    if (object instanceof Env) {
      const [self, block, closure, ...locals] = this.list();
      Object.assign(object, { self, block, closure, locals });
      return;
    }
    for (let index = 0; index < object.shape.count; index++) writeSlot(object, index, this.value());
    if (object instanceof RString || object instanceof RObject) return;
    if (object instanceof RArray) object.elements = this.list();
    else if (object instanceof RHash) this.hashContents(object);
    else if (object instanceof Closure) this.closureContents(object);
    else {
      const parts = this.list();
      portableOf(object)!.fill?.(object, parts);
    }
  }

  private list(): Value[] {
    const length = this.small();
    const pending = (this.pending ??= [null]);
    const start = this.pendingEnd;
    for (let count = length; count > 0; count--) {
      const value = this.value();
      pending[this.pendingEnd++] = value;
    }
    // A slice has no spare room and no holes, unlike an array that was pushed to or made with a length.
    return pending.slice((this.pendingEnd = start), start + length);
  }

  private hashContents(hash: RHash): void {
    const size = this.small();
    const flags = this.small();
    const fallback = this.value();
    if (flags !== 0 || fallback !== null) {
      hash.byIdentity = (flags & HashFlag.ByIdentity) !== 0;
      hash.isRuby2Keywords = (flags & HashFlag.Ruby2Keywords) !== 0;
      hash.setDefault(fallback, (flags & HashFlag.DefaultProc) !== 0);
    }
    let doubtful = hash.byIdentity;
    for (let count = size; count > 0; count--) {
      const key = this.value();
      hash.append(key, this.value(), this.small());
      doubtful ||= key instanceof RBasic && !(key instanceof RString);
    }
    if (doubtful) (this.doubtfulHashes ??= []).push(hash);
  }

  private closureContents(closure: Closure): void {
    const isNew = (this.small() as Tag) === Tag.Env;
    const env = isNew ? new Env(this.entity<Code>(), null, null, null, [], true) : this.objects[this.small()];
    if (isNew) this.fill(this.objects[this.objects.push(env) - 1]);
    const self = this.value();
    const scope = this.entity<Scope>() as Scope | undefined;
    Object.assign(closure, { env, self, context: scope === undefined ? null : { scope } });
  }
}

function giveSingleton(object: RBasic, { chain, own }: SingletonPlan): void {
  const target = singletonClassOf(object);
  applyChange({ kind: "chain", target, chain: chain.map((link, index) => (index === own ? target : link!)) });
  for (const [name, source] of chain[own]?.methods ?? []) {
    const row = "owner" in source ? { ...source, owner: target, body: source.body.rebound(target, 0) } : source;
    applyChange({ kind: "method", target, name, row });
  }
}

function rehash(hash: RHash): void {
  const entries = hash.entries();
  const codes = entries.map(([key], at) => (hash.byIdentity ? identityCode(key) : (quickCode(key) ?? hash.codeAt(at))));
  if (codes.every((code, at) => code === hash.codeAt(at))) return;
  hash.clear();
  entries.forEach(([key, value], at) => hash.append(key, value, codes[at]));
}

function membersOf(group: Group): object[] {
  if (group.members === null) forEachNeededGroup([group], (other) => other.members !== null, unpackGroup);
  return group.members!;
}

function unpackGroup(group: Group): void {
  const { words, start } = group.parcel;
  const unpacker = new Unpacker(group.parcel);
  const end = start + words[words.length - 1];
  while (unpacker.at < end) unpacker.graph();
  for (let at = end; at < words.length - 1; at += 2) adoptSerial(unpacker.objects[words[at]], words[at + 1]);
  group.members = unpacker.objects;
  groups().add(group);
}

/** A fresh copy of what was packed, apart from the shareable objects in it. It runs no Ruby. */
export function unpack(parcel: Parcel): Value {
  const { words, start } = parcel;
  if ((words[start] as Tag) === Tag.Fixnum) return compact(words[start + 1]);
  const unpacker = new Unpacker(parcel);
  const value = unpacker.graph();
  unpacker.repairHashes();
  return value;
}
