import { instanceShapeOf } from "../../object/allocation.ts";
import { realClassOf } from "../../object/class-of.ts";
import { className, typeName } from "../../object/describe.ts";
import { arityError, checkFrozen, runtimeError, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { copyInstanceVariables } from "../../object/instance-variables.ts";
import { settle } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { checkSend, toHash } from "../../vm/conversion.ts";
import { storePairs } from "../../vm/hash-keys.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RProc, escape } from "../../vm/proc.ts";
import { andThen } from "../collection/outcome.ts";
import { arityOf } from "../proc/reflection.ts";
import { hash } from "./lookup.ts";

// A Hash's default, its way of comparing keys, and copying those.

function setDefaultProc(self: RHash, proc: RProc): void {
  const arity = arityOf(proc);
  if (proc.isLambda && arity !== 2 && (arity >= 0 || arity < -3)) {
    throw typeError(`default_proc takes two arguments (2 for ${arity < 0 ? -arity - 1 : arity})`);
  }
  self.setDefault(escape(proc), true);
}

hash.method("initialize", [param.optionalValue, param.keywords, param.block], (self, fallback, keywords, block) => {
  checkFrozen(self);
  takeKeywords(keywords, ["capacity"]);
  if (block === null) self.setDefault(fallback ?? null, false);
  else if (fallback === undefined) setDefaultProc(self, block);
  else throw arityError(1, 0, 0);
  return self;
});

hash.method("default=", [param.value], (self, fallback) => {
  checkFrozen(self);
  self.setDefault(fallback, false);
  return fallback;
});

hash.method("default_proc", [], (self) => (self.hasDefaultProc ? self.fallback : null));

hash.method("default_proc=", [param.value], function* (self, given) {
  checkFrozen(self);
  const proc = given === null || given instanceof RProc ? given : yield* checkSend(given, "to_proc");
  if (given === null) self.setDefault(null, false);
  else if (proc instanceof RProc) setDefaultProc(self, proc);
  else throw typeError(`wrong default_proc type ${className(given)} (expected Proc/nil)`);
  return given;
});

export function emptyTable(byIdentity: boolean): RHash {
  const table = new RHash();
  table.byIdentity = byIdentity;
  return table;
}

hash.method("compare_by_identity?", [], (self) => self.byIdentity);

hash.method("compare_by_identity", [], (self) => {
  if (self.byIdentity) return self;
  checkFrozen(self);
  if (self.isIterating) throw runtimeError("compare_by_identity during iteration");
  // No key is asked anything, so this is never a Task.
  self.replaceEntries(storePairs(emptyTable(true), self.keysAndValues()) as RHash);
  return self;
});

hash.method("rehash", [], function* (self) {
  if (self.isIterating) throw runtimeError("rehash during iteration");
  checkFrozen(self);
  self.replaceEntries((yield* settle(storePairs(emptyTable(self.byIdentity), self.keysAndValues()))) as RHash);
  return self;
});

function copyWhole(target: RHash, source: RHash): RHash {
  target.replaceEntries(source);
  target.setDefault(source.fallback, source.hasDefaultProc);
  return target;
}

/** A Hash of the same class, with the same entries and default. */
export function duplicate(source: RHash): RHash {
  return copyWhole(new RHash(instanceShapeOf(realClassOf(source))), source);
}

function replace(self: RHash, other: RHash): RHash {
  if (self === other) return self;
  if (self.isIterating) throw runtimeError("can't replace hash during iteration");
  return copyWhole(self, other);
}

hash.method(["replace", "initialize_copy"], [param.value], (self, other) => {
  checkFrozen(self);
  return other instanceof RHash ? replace(self, other) : andThen(toHash(other), (given) => replace(self, given));
});

hash.method("clear", [], (self) => {
  checkFrozen(self);
  self.clear();
  return self;
});

hash.method("to_hash", [], (self) => self);
hash.method("deconstruct_keys", [param.value], (self) => self);

primitives.method("hash_plain", [param.hash], (_core, self) =>
  realClassOf(self) === classes.Hash ? self : copyWhole(new RHash(), self),
);

function checkHash(value: Value): RHash {
  if (value instanceof RHash) return value;
  throw typeError(`wrong argument type ${typeName(value)} (expected Hash)`);
}

hash.singletonMethod("ruby2_keywords_hash?", [param.value], (_klass, value) => checkHash(value).isRuby2Keywords);

hash.singletonMethod("ruby2_keywords_hash", [param.value], (_klass, value) => {
  const source = checkHash(value);
  const marked = duplicate(source);
  copyInstanceVariables(source, marked);
  marked.isRuby2Keywords = true;
  return marked;
});
