import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { realClassOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { checkFrozen, typeError, withInspected } from "../../object/errors.ts";
import { fixnumCode, mixCode } from "../../object/hash-code.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { sendWith } from "../../vm/call.ts";
import { inspect, toLong, toName, tryString } from "../../vm/conversion.ts";
import { declareCompositeKey, hashOfParts, hashSet, quickCode, quickEql } from "../../vm/hash-keys.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { quickEqual } from "../collection/compare.ts";
import { eqlParts, equalParts } from "../collection/equality.ts";
import { guardInspect, quickInspect } from "../collection/inspect.ts";
import { isIdentifier } from "../kernel/names.ts";
import { layoutOf, memberValues } from "./layout.ts";

/** The position of the member that a name or an index means, or -1. */
export function* memberIndex(members: readonly RSymbol[], key: Value): Task<number> {
  if (key instanceof RSymbol || key instanceof RString) {
    const name = yield* toName(key);
    return members.findIndex((member) => member.name === name);
  }
  const index = yield* toLong(key);
  return index >= members.length || index < -members.length ? -1 : index < 0 ? index + members.length : index;
}

export function membersOf(klass: RClass): RArray {
  return new RArray(layoutOf(klass).members.slice());
}

export function toSymbolHash(self: RBasic): RHash {
  const layout = layoutOf(self.klass);
  return symbolHash(layout.members, layout.values(self));
}

/** Tells the superclass about a new class, and runs the block that it was defined with. */
export function* announce(klass: RClass, block: RProc | null): Task {
  yield sendWith(klass.superclass, "inherited", [klass], undefined, null);
  if (block !== null) yield sendWith(klass, "class_eval", [], undefined, block);
  return klass;
}

function isSibling(self: RBasic, other: Value): other is RBasic {
  return other instanceof RBasic && (self.shape === other.shape || realClassOf(self) === realClassOf(other));
}

function* inspectMembers(self: RBasic, opening: string, isNamed: boolean): Task<RString> {
  const layout = layoutOf(self.klass);
  const text = newString(opening);
  for (const [index, member] of layout.members.entries()) {
    const label = isIdentifier(member.name) ? member.name : (yield* inspect(member)).text;
    text.append(newString(`${index > 0 ? ", " : isNamed ? " " : ""}${label}=`));
    const value = layout.get(self, index);
    text.append(quickInspect(value) ?? (yield* inspect(value)));
  }
  return text.plus(newString(">"));
}

/** What a pattern asks for: distinct Symbols that are all members. Undefined for anything else. */
function pickMembers(self: RBasic, keys: readonly Value[]): RHash | undefined {
  const layout = layoutOf(self.klass);
  const values: Value[] = [];
  for (let position = 0; position < keys.length; position++) {
    const index = layout.members.indexOf(keys[position] as RSymbol);
    if (index < 0 || keys.indexOf(keys[position]) < position) return undefined;
    values.push(layout.get(self, index));
  }
  return symbolHash(keys.slice() as RSymbol[], values);
}

function* deconstructKeys(self: RBasic, keys: RArray, takesIndexes: boolean): Task {
  const layout = layoutOf(self.klass);
  const found = new RHash();
  if (keys.elements.length > layout.members.length) return found;
  for (const given of keys.elements) {
    const key = takesIndexes ? given : yield* toMemberName(given);
    const index = yield* memberIndex(layout.members, key);
    if (index < 0) break;
    yield* hashSet(found, key, layout.get(self, index));
  }
  return found;
}

function quickMatch(self: RBasic, other: RBasic, depth: number, matches: typeof quickEql): boolean | undefined {
  const layout = layoutOf(self.shape.klass);
  for (let index = 0; index < layout.members.length; index++) {
    const ours = layout.get(self, index);
    const theirs = layout.get(other, index);
    const verdict =
      typeof ours === "number" && typeof theirs === "number" ? ours === theirs : matches(ours, theirs, depth);
    if (verdict !== true) return verdict;
  }
  return true;
}

/** What `hashOfParts` gives for the class's serial number and the members, without a list of them. */
function quickMembersCode(self: RBasic, depth: number): number | undefined {
  const layout = layoutOf(self.shape.klass);
  let code = mixCode(layout.members.length + 1, fixnumCode(layout.serial));
  for (let index = 0; index < layout.members.length; index++) {
    const part = quickCode(layout.get(self, index), depth);
    if (part === undefined) return undefined;
    code = mixCode(code, part);
  }
  return code;
}

/** Data takes anything that converts to a String as a name, and no indexes. */
export function* toMemberName(key: Value): Task<RSymbol | RString> {
  const name = key instanceof RSymbol ? key : yield* tryString(key);
  if (name === null) throw withInspected(typeError(""), key, " is not a symbol nor a string");
  return name;
}

/** The methods that Struct and Data both have. */
export function declareCommonMethods(declaration: ModuleDeclaration<RBasic>, kind: "struct" | "data"): void {
  declareCompositeKey(declaration.name, {
    code: quickMembersCode,
    eql: (left, right, depth) => quickMatch(left, right, depth, quickEql),
  });
  declaration.method(
    "hash",
    [],
    (self) => quickMembersCode(self, 0) ?? hashOfParts(self, [layoutOf(self.klass).serial, ...memberValues(self)]),
  );
  declaration.method(
    "==",
    [param.value],
    (self, other) =>
      isSibling(self, other) &&
      (quickMatch(self, other, 0, quickEqual) ?? equalParts(self, other, memberValues(self), memberValues(other))),
  );
  declaration.method(
    "eql?",
    [param.value],
    (self, other) => isSibling(self, other) && eqlParts(self, other, memberValues(self), memberValues(other)),
  );
  declaration.method("members", [], (self) => membersOf(self.klass));

  declaration.method("to_h", [param.block], (self, block) =>
    block === null ? toSymbolHash(self) : sendWith(toSymbolHash(self), "to_h", [], undefined, block),
  );

  declaration.method("deconstruct_keys", [param.value], (self, keys) => {
    if (keys === null) return toSymbolHash(self);
    if (keys instanceof RArray)
      return pickMembers(self, keys.elements) ?? deconstructKeys(self, keys, kind === "struct");
    throw typeError(`wrong argument type ${className(keys)} (expected Array or nil)`);
  });

  declaration.method(["inspect", "to_s"], [], (self) => {
    const name = className(self);
    const isNamed = !name.startsWith("#");
    return guardInspect(
      self,
      `#<${kind} ${name}:...>`,
      inspectMembers(self, `#<${kind} ${isNamed ? name : ""}`, isNamed),
    );
  });

  declaration.method("initialize_copy", [param.value], (self, other) => {
    if (self === other) return self;
    checkFrozen(self);
    if (!isSibling(self, other)) throw typeError("initialize_copy should take same class object");
    layoutOf(self.klass).fill(self, memberValues(other));
    return kind === "data" ? freeze(self) : self;
  });
}
