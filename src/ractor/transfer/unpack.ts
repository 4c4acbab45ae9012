import { encodingAt } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { adoptSerial, knownSerialOf } from "../../object/describe.ts";
import { RFloat } from "../../object/float.ts";
import { identityCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import { nilList } from "../../object/lists.ts";
import type { RModule } from "../../object/module.ts";
import { RObject, objectConstructor, writeSlot } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import { Traits } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import type { Code } from "../../vm/code.ts";
import { Env } from "../../vm/env.ts";
import { quickCode } from "../../vm/hash-keys.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import { Closure, escape } from "../../vm/proc.ts";
import type { Scope } from "../../vm/scope.ts";
import { type Entity, entities } from "../replication/entities.ts";
import { type Group, forEachNeededGroup, groups } from "./groups.ts";
import { templateOf } from "./layouts.ts";
import { OBJECTS_PER_LOOK, keeperOfOrder } from "./locality.ts";
import { CommonShape, HashFlag, MAX_NESTING, type Parcel, ParcelReader, Tag } from "./parcel.ts";
import { PAGED_FLAG_BITS, PagedFlag, SYMBOL_CACHE_SIZE, TAG_BITS, TAG_MASK, integerAt } from "./parcel.ts";
import { type Fact, portableOf, portables } from "./portable.ts";
import { type SingletonPlan, defineProcMethods, giveSingleton, readSingletonPlan } from "./singletons.ts";

/** A position and a wide number. */
const SERIAL_WORDS = 3;

const NO_ELEMENTS: Value[] = [];

let recentSymbols: (RSymbol | null)[] | undefined;

class Unpacker {
  readonly objects: (RBasic | Env)[] = [];
  private readonly parcel: Parcel;
  private readonly input: ParcelReader;
  private readonly keepOrder: (() => void) | null;
  private nesting: number = 0;
  private postponed: (RBasic | Env)[] | null = null;
  private shapes: Shape[] | null = null;
  private singletonPlans: (SingletonPlan | undefined)[] | null = null;
  private lastShapeIndex: number = 0;
  /** Those with a key whose code may depend on an identity that the copy does not have. */
  private doubtfulHashes: RHash[] | null = null;

  constructor(parcel: Parcel, keepOrder: (() => void) | null = null) {
    this.keepOrder = keepOrder;
    this.parcel = parcel;
    this.input = new ParcelReader(parcel);
  }

  /** Reads every graph, and gives the last. */
  all(): Value {
    const { words, end } = this.parcel;
    const serials = end - 1 - SERIAL_WORDS * words[end - 1];
    let value: Value = null;
    while (this.input.at < serials) {
      value = this.value();
      while (this.postponed?.length) this.contents(this.postponed.pop()!);
    }
    for (let at = serials; at < end - 1; at += SERIAL_WORDS)
      adoptSerial(this.objects[words[at]], integerAt(words, at + 1));
    return value;
  }

  repairHashes(): void {
    this.doubtfulHashes?.forEach(rehash);
  }

  private entity<T extends Entity>(): T {
    return entities().get(this.input.wide()) as T;
  }

  private value(): Value {
    const input = this.input;
    const word = input.word();
    const payload = word >> TAG_BITS;
    switch ((word & TAG_MASK) as Tag) {
      case Tag.Small:
        return payload;
      case Tag.Word:
        return input.word();
      case Tag.String:
        return this.enter(new RString(input.string(), traitsFrom(payload), this.shape()));
      case Tag.Array:
        return this.array(input.word());
      case Tag.Record:
        return this.record();
      case Tag.Symbol:
        return this.symbol(payload);
      case Tag.Float:
        return new RFloat(input.float());
      case Tag.Object: {
        const shape = this.shape();
        return this.enter(new (objectConstructor(shape.inlineSlots))(shape));
      }
      case Tag.Paged:
        return this.paged(payload);
      case Tag.Again:
        return this.objects[input.word()] as RBasic;
      default:
        return this.rareValue(word & TAG_MASK, payload);
    }
  }

  private rareValue(tag: Tag, payload: number): Value {
    const input = this.input;
    switch (tag) {
      case Tag.Fixnum:
        return input.wide();
      case Tag.Hash:
        return this.enter(new RHash(this.shape()));
      case Tag.Key:
        return new RString(input.string(), traitsFrom(payload), shapes.string.asFrozen());
      case Tag.Literal:
        return this.literal(payload);
      case Tag.Shared:
        return membersOf(this.parcel.links[input.word()])[input.word()] as RBasic;
      case Tag.Module:
        return this.entity<RModule>();
      case Tag.Native:
        return this.native(payload);
      case Tag.Closure:
        // `contents` supplies the environment.
        return this.enter(escape(new Closure(this.entity<Code>(), null!, null, payload === 1, null, this.shape())));
      case Tag.Bignum: {
        const digits = input.string();
        return digits.startsWith("-") ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
      }
      default:
        return tag === Tag.Nil ? null : tag === Tag.True;
    }
  }

  private symbol(slot: number): RSymbol {
    const cache = (recentSymbols ??= Array<RSymbol | null>(SYMBOL_CACHE_SIZE).fill(null));
    const recent = cache[slot];
    return recent !== null && this.input.accept(recent.name) ? recent : (cache[slot] = symbol(this.input.string()));
  }

  private paged(payload: number): RBasic {
    const known = groups();
    const page = known.page(this.input.wide(), (payload & PagedFlag.SelfContained) !== 0);
    const serial = (payload & PagedFlag.HasSerial) === 0 ? 0 : this.input.wide();
    const at = this.objects.length;
    const object = known.settle(page, payload >> PAGED_FLAG_BITS, this.value() as RBasic) as RBasic;
    if (serial !== 0) adoptSerial(object, serial);
    return (this.objects[at] = object);
  }

  private literal(encoding: number): RString {
    const string = frozenLiteral({ kind: "string", bytes: this.input.string(), encoding: encodingAt(encoding).name });
    const serial = this.input.wide();
    if (serial !== 0 && knownSerialOf(string) === undefined) adoptSerial(string, serial);
    return string;
  }

  /** The Array comes before its elements in memory, which is the order that they are read in. */
  private array(length: number): RBasic {
    const array = new RArray(NO_ELEMENTS, this.shape());
    array.elements = nilList(length);
    return this.enter(array);
  }

  private record(): RHash {
    const template = templateOf(this.input.wide());
    const size = template.size;
    const hash = template.withValues(nilList(size));
    hash.shape = this.shape();
    this.note(hash);
    this.nesting++;
    for (let at = 0; at < size; at++) hash.setValueAt(at, this.value());
    this.nesting--;
    return hash;
  }

  private note(object: RBasic): void {
    if (this.objects.push(object) % OBJECTS_PER_LOOK === 0) this.keepOrder?.();
    const plan = this.singletonPlans?.[this.lastShapeIndex];
    if (plan !== undefined) giveSingleton(object, plan);
  }

  private enter(object: RBasic): RBasic {
    this.note(object);
    return this.lastShapeIndex === (CommonShape.String as number) ? object : this.fill(object);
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

  private native(index: number): RBasic {
    const input = this.input;
    const portable = portables[index];
    const facts: Fact[] = [];
    for (let count = input.word(); count > 0; count--) {
      const tag: Tag = input.word();
      if (tag === Tag.Fixnum) facts.push(input.wide());
      else facts.push(tag === Tag.Nil ? null : tag === Tag.Float ? input.float() : input.string());
    }
    if (portable.kind === "canonical") return portable.create(facts, shapes.string);
    const shape = this.shape();
    const object = portable.create(facts, shape);
    object.shape = shape;
    return this.enter(object);
  }

  private shape(): Shape {
    const index: CommonShape = (this.lastShapeIndex = this.input.word());
    if (index === CommonShape.String) return shapes.string;
    if (index === CommonShape.Array) return shapes.array;
    if (index === CommonShape.Hash) return shapes.hash;
    if (index === CommonShape.FrozenString) return shapes.string.asFrozen();
    return ((this.shapes ??= [])[index - CommonShape.Count] ??= this.defineShape(index));
  }

  private defineShape(index: number): Shape {
    const shape = this.entity<Shape>();
    const plan = readSingletonPlan(this.input);
    if (plan !== undefined) (this.singletonPlans ??= [])[index] = plan;
    return shape;
  }

  private contents(object: RBasic | Env): void {
    if (object instanceof Env) {
      const [self, block, closure, ...locals] = this.list();
      Object.assign(object, { self, block, closure, locals });
      return;
    }
    if (this.singletonPlans !== null && object.klass.isSingleton) defineProcMethods(object.klass, this.list());
    for (let index = 0, { count } = object.shape; index < count; index++) writeSlot(object, index, this.value());
    if (object instanceof RString || object instanceof RObject) return;
    if (object instanceof RArray) this.values(object.elements);
    else if (object instanceof RHash) this.hashContents(object);
    else if (object instanceof Closure) this.closureContents(object);
    else {
      const parts = this.list();
      portableOf(object)!.fill?.(object, parts);
    }
  }

  private values(values: Value[]): Value[] {
    for (let index = 0; index < values.length; index++) values[index] = this.value();
    return values;
  }

  private list(): Value[] {
    return this.values(nilList(this.input.word()));
  }

  private hashContents(hash: RHash): void {
    const size = this.input.word();
    const flags = this.input.word();
    const fallback = this.value();
    if (flags !== 0 || fallback !== null) {
      hash.byIdentity = (flags & HashFlag.ByIdentity) !== 0;
      hash.isRuby2Keywords = (flags & HashFlag.Ruby2Keywords) !== 0;
      hash.setDefault(fallback, (flags & HashFlag.DefaultProc) !== 0);
    }
    hash.reserve(size);
    let doubtful = hash.byIdentity;
    for (let count = size; count > 0; count--) {
      const key = this.value();
      hash.append(key, this.value(), this.input.word());
      doubtful ||= key instanceof RBasic && !(key instanceof RString);
    }
    if (doubtful) (this.doubtfulHashes ??= []).push(hash);
  }

  private closureContents(closure: Closure): void {
    const isNew = (this.input.word() as Tag) === Tag.Env;
    const env = isNew ? new Env(this.entity<Code>(), null, null, null, [], true) : this.objects[this.input.word()];
    if (isNew) this.fill(this.objects[this.objects.push(env) - 1]);
    const self = this.value();
    const scope = this.entity<Scope>() as Scope | undefined;
    const isIsolated = this.input.word() === 1;
    Object.assign(closure, { env, self, context: scope === undefined ? { isIsolated } : { isIsolated, scope } });
  }
}

/** An encoding is loaded when a node first asks for it. */
function traitsFrom(payload: number): Traits {
  return encodingAt(payload & Traits.Encoding).index | payload;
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
  const unpacker = new Unpacker(group.parcel, keeperOfOrder(group.parcel));
  unpacker.all();
  groups().setMembers(group, unpacker.objects);
}

/** A fresh copy of what was packed, apart from the shareable objects in it. It runs no Ruby. */
export function unpack(parcel: Parcel): Value {
  const first = parcel.words[parcel.start];
  const tag: Tag = first & TAG_MASK;
  if (tag === Tag.Small) return first >> TAG_BITS;
  if (tag === Tag.Word) return parcel.words[parcel.start + 1];
  if (tag === Tag.Fixnum) return integerAt(parcel.words, parcel.start + 1);
  const unpacker = new Unpacker(parcel);
  const value = unpacker.all();
  unpacker.repairHashes();
  return value;
}
