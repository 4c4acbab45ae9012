import { newClass } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import type { RBasic } from "../../object/basic.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { moduleName } from "../../object/describe.ts";
import { argumentError, arityError, indexError, nameError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import type { RClass } from "../../object/module.ts";
import { RRange } from "../../object/range.ts";
import { type Outcome, type Task, settle } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes, moduleNamed } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { send } from "../../vm/call.ts";
import { setConstant } from "../../vm/constants.ts";
import { asString, toLong, toStr } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { valuesInRange } from "../array/access.ts";
import { appendAll } from "../array/storage.ts";
import { digFurther } from "../collection/dig.ts";
import { andThen } from "../collection/outcome.ts";
import { announce, declareCommonMethods, memberIndex, membersOf } from "./common.ts";
import { type Layout, defineBody, layoutOf, memberValues, setUpMembers, toMembers } from "./layout.ts";

const struct = core.class<RBasic>("Struct", { includes: ["Enumerable"] });
declareCommonMethods(struct, "struct");

/** The class methods of each class that `Struct.new` makes. */
const template = core.module<RClass>("%StructClass", { hidden: true });
template.method("members", [], membersOf);
template.method("keyword_init?", [], (klass) => layoutOf(klass).keywordInit);
template.method("inspect", [], (klass) =>
  newString(moduleName(klass) + (layoutOf(klass).keywordInit ? "(keyword_init: true)" : "")),
);

struct.singletonMethod("new", [param.rest, param.keywords, param.block], function* (superclass, args, keywords, block) {
  const [keywordInit = null] = takeKeywords(keywords, ["keyword_init"]);
  const name = args.length === 0 || args[0] instanceof RSymbol ? null : args.shift()!;
  const members = yield* toMembers(args);
  const klass = newClass(superclass);
  if (name !== null) yield* nameUnder(superclass, (yield* toStr(name)).text, klass);
  setInstanceVariable(klass, "%keyword_init", keywordInit === null ? null : isTruthy(keywordInit));
  setUpMembers(klass, members, moduleNamed("%StructClass"), true);
  const { body } = classes.Class.methods.get("new") as MethodEntry;
  for (const constructor of ["new", "[]"]) defineBody(singletonClassOf(klass), constructor, body);
  return yield* announce(klass, block);
});

function* nameUnder(outer: RClass, name: string, klass: RClass): Task<void> {
  if (!/^\p{Lu}[\p{L}\p{N}_]*$/u.test(name)) throw nameError(`identifier ${name} needs to be constant`, name, outer);
  if (outer.constants.has(name)) {
    yield* warn(`redefining constant ${moduleName(outer)}::${name}`);
    yield send(outer, "remove_const", symbol(name));
  }
  yield* setConstant(outer, name, klass, null);
}

struct.method("initialize", [param.rest, param.keywords], (self, args, keywords) => {
  const layout = layoutOf(self.klass);
  const byName = layout.keywordInit ?? (keywords !== undefined && args.length === 0);
  if (keywords !== undefined) args.push(keywords);
  if (byName === true && args.length > 0) {
    if (args.length > 1 || !(args[0] instanceof RHash)) throw arityError(args.length, 0, 0);
    return fillByName(self, layout, args[0]) ? null : initializeByName(self, layout, args[0]);
  }
  if (args.length > layout.members.length) throw argumentError("struct size differs");
  layout.fill(self, args);
  return null;
});

/** False unless every key is a member's Symbol. */
function fillByName(self: RBasic, layout: Layout, given: RHash): boolean {
  layout.fill(self, []);
  for (let at = given.next(0); at >= 0; at = given.next(at + 1)) {
    const index = layout.members.indexOf(given.keyAt(at) as RSymbol);
    if (index < 0) return false;
    layout.set(self, index, given.valueAt(at));
  }
  return true;
}

function* initializeByName(self: RBasic, layout: Layout, given: RHash): Task {
  const unknown: string[] = [];
  for (let at = given.next(0); at >= 0; at = given.next(at + 1)) {
    const key = given.keyAt(at);
    const value = given.valueAt(at);
    const index = yield* memberIndex(layout.members, key);
    if (index >= 0) layout.set(self, index, value);
    else unknown.push((yield* asString(key)).text);
  }
  if (unknown.length > 0) throw argumentError(`unknown keywords: ${unknown.join(", ")}`);
  return null;
}

/** The position of the member that `key` means. */
function positionOf(self: RBasic, key: Value): number | Task<number> {
  const { members } = layoutOf(self.klass);
  const index =
    key instanceof RSymbol ? members.indexOf(key) : typeof key === "number" && key < members.length ? key : -1;
  return index >= 0 ? index : convertPosition(self, members, key);
}

function* convertPosition(self: RBasic, members: readonly RSymbol[], key: Value): Task<number> {
  const isName = key instanceof RSymbol || key instanceof RString;
  const offset = isName ? key : yield* toLong(key);
  const index = yield* memberIndex(members, offset);
  if (index >= 0) return index;
  if (typeof offset === "number") {
    throw indexError(`offset ${offset} too ${offset < 0 ? "small" : "large"} for struct(size:${members.length})`);
  }
  const name = offset instanceof RSymbol ? offset.name : offset.text;
  throw nameError(`no member '${name}' in struct`, name, self);
}

function memberOf(self: RBasic, key: Value): Outcome {
  return andThen(positionOf(self, key), (index) => layoutOf(self.klass).get(self, index));
}

struct.method("[]", [param.value], memberOf);
primitives.method("struct_at", [param.value, param.value], (_core, self, index) => memberOf(self as RBasic, index));
primitives.method("struct_members", [param.value], (_core, self) => membersOf((self as RBasic).klass));

struct.method("[]=", [param.value, param.value], (self, key, value) =>
  andThen(positionOf(self, key), (index) => {
    layoutOf(self.klass).set(self, index, value);
    return value;
  }),
);

struct.method(["to_a", "values", "deconstruct"], [], (self) => new RArray(memberValues(self)));
struct.method(["size", "length"], [], (self) => layoutOf(self.klass).members.length);

struct.method("values_at", [param.rest], function* (self, selectors) {
  const values: Value[] = [];
  for (const selector of selectors) {
    if (selector instanceof RRange) appendAll(values, yield* valuesInRange(memberValues(self), selector));
    else values.push(yield* settle(memberOf(self, yield* toLong(selector))));
  }
  return new RArray(values);
});

struct.method("dig", [param.value, param.rest], function* (self, key, keys) {
  const layout = layoutOf(self.klass);
  const index = yield* memberIndex(layout.members, key);
  return yield* settle(digFurther(index < 0 ? null : layout.get(self, index), keys));
});
