import { allocate, newClass } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import type { RBasic } from "../../object/basic.ts";
import { changeClass } from "../../object/class-change.ts";
import { realClassOf, singletonClassOf } from "../../object/class-of.ts";
import { argumentError, arityError, checkFrozen } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { RClass } from "../../object/module.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { keywordError } from "../../vm/arguments.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { sendWith } from "../../vm/call.ts";
import { storeAll } from "../../vm/hash-keys.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { andThen } from "../collection/outcome.ts";
import { announce, declareCommonMethods, memberIndex, membersOf, toMemberName, toSymbolHash } from "./common.ts";
import { type Layout, layoutOf, memberValues, setUpMembers, toMembers } from "./layout.ts";

const data = core.class<RBasic>("Data");
declareCommonMethods(data, "data");
data.undefineSingleton("new");

/** The class methods of each class that `Data.define` makes. */
const template = core.module<RClass>("%DataClass", { hidden: true });
template.method("members", [], membersOf);
template.method(["new", "[]"], [param.rest, param.keywords, param.block], construct);

data.singletonMethod("define", [param.rest, param.block], function* (superclass, names, block) {
  const members = yield* toMembers(names);
  const writer = members.find(({ name }) => /^[\p{L}_].*=$/u.test(name));
  if (writer !== undefined) throw argumentError(`invalid data member: ${writer.name}`);
  const klass = newClass(superclass);
  setUpMembers(klass, members, moduleNamed("%DataClass"), false);
  changeClass({ kind: "method", target: singletonClassOf(klass), name: "define", row: { body: "undefined" } });
  return yield* announce(klass, block);
});

const hasBuiltinInitialize = builtinFinder("initialize", { "Data#initialize": true });

function construct(klass: RClass, args: Value[], keywords: RHash | undefined, block: RProc | null): Outcome {
  const layout = layoutOf(klass);
  const count = layout.members.length;
  const object = allocate(klass);
  if (keywords === undefined) {
    if (args.length > count) throw arityError(args.length, 0, count);
    if (args.length === count && hasBuiltinInitialize(object)) return complete(object, layout, args);
    keywords = symbolHash(layout.members.slice(0, args.length), args);
  } else if (args.length > 0) {
    throw arityError(args.length + 1, 0, 0);
  }
  return hasBuiltinInitialize(object) ? initialize(object, keywords) : callInitialize(object, keywords, block);
}

function* callInitialize(object: RBasic, keywords: RHash, block: RProc | null): Task {
  yield sendWith(object, "initialize", [], keywords, block);
  return object;
}

function complete(self: RBasic, layout: Layout, values: readonly Value[]): RBasic {
  layout.fill(self, values);
  return freeze(self);
}

function initialize(self: RBasic, given: RHash): Outcome {
  const layout = layoutOf(self.klass);
  const values = layout.members.map((member) => given.getSymbol(member));
  const isExact = given.size === values.length && !values.includes(undefined);
  return isExact ? complete(self, layout, values as Value[]) : initializeByName(self, layout, given);
}

function* initializeByName(self: RBasic, layout: Layout, given: RHash): Task {
  const values = layout.members.map((): Value | undefined => undefined);
  const unknown: Value[] = [];
  for (const [name, value] of given.entries()) {
    const key = yield* toMemberName(name);
    const index = yield* memberIndex(layout.members, key);
    if (index >= 0) values[index] = value;
    else unknown.push(key);
  }
  const missing = layout.members.filter((_, index) => values[index] === undefined);
  if (missing.length > 0) throw keywordError("missing", missing);
  if (unknown.length > 0) throw keywordError("unknown", unknown);
  return complete(self, layout, values as Value[]);
}

data.method("initialize", [param.rest], (self, args) => {
  checkFrozen(self);
  const given = args[0] ?? new RHash();
  if (args.length > 1 || !(given instanceof RHash)) throw arityError(args.length, 0, 0);
  return initialize(self, given);
});

data.method("deconstruct", [], (self) => new RArray(memberValues(self)));

data.method("with", [param.keywords], (self, changes) =>
  changes === undefined
    ? self
    : andThen(storeAll(toSymbolHash(self), changes), (all) => construct(realClassOf(self), [], all, null)),
);
