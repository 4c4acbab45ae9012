import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { realClassOf, singletonClassOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { type RHash, symbolHash } from "../../object/hash.ts";
import { copyInstanceVariables, freeze } from "../../object/instance-variables.ts";
import { RModule, type RClass } from "../../object/module.ts";
import { RObject, objectConstructor, readSlot, writeSlot } from "../../object/object.ts";
import type { Task } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import { symbol } from "../../object/symbol.ts";
import { classes } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { send, sendWith } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RProc } from "../../vm/proc.ts";
import { duplicate } from "../hash/settings.ts";
import { copyModule, copyTables } from "../module/copy.ts";
import { copyFinalizers } from "../object-space/finalizers.ts";
import { copyProc } from "../proc/create.ts";
import { replaceResult } from "../../vm/results.ts";

const FREEZE = symbol("freeze");
const kernel = core.module("Kernel");

/** A value of a class that cannot be allocated copies its own state, which it never changes or copies shallowly. */
export interface SelfCopying {
  /** An unfrozen copy without instance variables or a singleton class. */
  blankCopy(): RBasic;
}

const thawedShapes = new WeakMap<Shape, Shape>();

function thawed(frozen: Shape): Shape {
  let shape = thawedShapes.get(frozen);
  if (shape === undefined) {
    const root = frozen.klass.rootShape(frozen.inlineSlots);
    thawedShapes.set(frozen, (shape = frozen.names().reduce((grown, name) => grown.withVariable(name), root)));
  }
  return shape;
}

/** Everything that a copy has before `initialize_copy` runs. */
function startCopy(source: RBasic): RBasic {
  const { shape } = source;
  let copy: RBasic;
  if (source instanceof RObject && !shape.klass.isSingleton) {
    const { count, inlineSlots } = shape;
    copy = new (objectConstructor(inlineSlots))(shape.frozen ? thawed(shape) : shape);
    for (let index = 0; index < count; index++)
      writeSlot(copy, index, readSlot(source, index, inlineSlots), inlineSlots);
  } else {
    copy = blankCopy(source);
    if (shape.count > 0) copyInstanceVariables(source, copy);
  }
  return withFinalizers(source, copy);
}

function blankCopy(source: RBasic & Partial<SelfCopying>): RBasic {
  if (source.blankCopy !== undefined) return source.blankCopy();
  if (source instanceof RProc) return copyProc(source, realClassOf(source).rootShape());
  if (source instanceof RModule) return copyModule(source);
  const copy = allocate(realClassOf(source));
  if (source instanceof RException) {
    const { message, trace, backtrace, cause, details } = source;
    Object.assign(copy, { message, trace, backtrace, cause, details: details && { ...details } });
  }
  return copy;
}

const hasPlainDup = builtinFinderByShape("initialize_dup", { "Kernel#initialize_dup": true });

/** What a builtin `initialize_copy` would make of a plain object, without the call. */
const quickCopierOf = builtinFinderByShape<(source: RBasic) => RBasic | undefined>("initialize_copy", {
  "Kernel#initialize_copy": (source) => (source instanceof RObject ? startCopy(source) : undefined),
  "Array#replace": (source) =>
    isBare(source, classes.Array) ? withFinalizers(source, new RArray((source as RArray).elements.slice())) : undefined,
  "Hash#replace": (source) =>
    isBare(source, classes.Hash) ? withFinalizers(source, duplicate(source as RHash)) : undefined,
});

function isBare({ shape }: RBasic, klass: RClass): boolean {
  return shape.klass === klass && shape.count === 0;
}

function withFinalizers(source: RBasic, copy: RBasic): RBasic {
  copyFinalizers(source, copy);
  return copy;
}

kernel.method("dup", [], (self) => {
  if (!(self instanceof RBasic)) return self;
  const { shape } = self;
  const quick = !shape.klass.isSingleton && hasPlainDup(shape) ? quickCopierOf(shape)?.(self) : undefined;
  if (quick !== undefined) return quick;
  const copy = startCopy(self);
  return replaceResult(send(copy, hasPlainDup(copy.shape) ? "initialize_copy" : "initialize_dup", self), copy);
});

/** `frozen` is the `freeze:` option. */
export function* cloneObject(source: RBasic, frozen: boolean | null): Task<RBasic> {
  const copy = startCopy(source);
  if (source.klass.attached === source && !(source instanceof RModule))
    copyTables(source.klass, singletonClassOf(copy));
  yield sendWith(
    copy,
    "initialize_clone",
    [source],
    frozen === null ? undefined : symbolHash([FREEZE], [frozen]),
    null,
  );
  return (frozen ?? source.frozen) ? freeze(copy) : copy;
}

export function freezeOption(keywords: RHash | undefined): boolean | null {
  const [option = null] = takeKeywords(keywords, ["freeze"]);
  if (option === null || typeof option === "boolean") return option;
  throw argumentError(`unexpected value for freeze: ${className(option)}`);
}

const hasPlainClone = builtinFinderByShape("initialize_clone", { "Kernel#initialize_clone": true });

kernel.method("clone", [param.keywords], (self, keywords) => {
  if (keywords === undefined && self instanceof RBasic) {
    const { shape } = self;
    const quick = !shape.klass.isSingleton && hasPlainClone(shape) ? quickCopierOf(shape)?.(self) : undefined;
    if (quick !== undefined) return shape.frozen ? freeze(quick) : quick;
  }
  const frozen = freezeOption(keywords);
  if (self instanceof RBasic) return cloneObject(self, frozen);
  if (frozen === false) throw argumentError(`can't unfreeze ${className(self)}`);
  return self;
});

kernel.method("initialize_copy", [param.value], (self, source) => {
  if (self === source) return self;
  checkFrozen(self);
  if (realClassOf(self) !== realClassOf(source)) throw typeError("initialize_copy should take same class object");
  return self;
});

kernel.method("initialize_dup", [param.value], (self, source) =>
  replaceResult(send(self, "initialize_copy", source), self),
);

kernel.method("initialize_clone", [param.value, param.keywords], (self, source, keywords) => {
  freezeOption(keywords);
  return replaceResult(send(self, "initialize_copy", source), self);
});
