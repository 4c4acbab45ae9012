import { RArray } from "../../object/array.ts";
import { changeClass } from "../../object/class-change.ts";
import type { ConstantEntry, SourcePosition } from "../../object/constant-entry.ts";
import { moduleName } from "../../object/describe.ts";
import { checkFrozen, nameError, typeError } from "../../object/errors.ts";
import { RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString, RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import {
  type FoundConstant,
  constantValue,
  findConstant,
  firstEntry,
  inheritedTables,
  isSettled,
  lexicalTables,
  loadConstant,
  missingConstantError,
  qualifiedName,
  scopedTables,
  setConstant,
} from "../../vm/constants.ts";
import { toName, toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { callerFrame, callerPosition } from "../../vm/stack.ts";
import { warn } from "../../vm/warnings.ts";
import { isConstantName, symbolArray } from "../kernel/names.ts";

const module = core.class<RModule>("Module");

export function checkConstantName(owner: RModule, name: string): string {
  if (isConstantName(name)) return name;
  throw nameError(`wrong constant name ${name}`, name, owner);
}

interface Step {
  readonly owner: RModule;
  readonly tables: readonly RModule[];
  readonly name: string;
}

/** Follows a path such as `A::B::C` up to its last name. Null if an earlier one is undefined and `required` is false. */
function* lastStep(start: RModule, given: Value, inherit: boolean, required: boolean): Task<Step | null> {
  const path = yield* toName(given instanceof RSymbol ? given : yield* toStr(given));
  const names = given instanceof RSymbol ? [path] : path.split("::");
  const isAbsolute = names.length > 1 && names[0] === "";
  if (isAbsolute) names.shift();
  if (names.includes("")) checkConstantName(start, path);
  let owner = isAbsolute ? classes.Object : start;
  for (let index = 0; ; index++) {
    const name = checkConstantName(owner, names[index]);
    const tables = !inherit ? [owner] : index === 0 ? inheritedTables(owner) : scopedTables(owner);
    if (index === names.length - 1) return { owner, tables, name };
    const found = yield* loadConstant(tables, name);
    if (found === null && !required) return null;
    const value = yield* constantValue(owner, name, found, false);
    if (!(value instanceof RModule)) throw typeError(`${path} does not refer to class/module`);
    owner = value;
  }
}

function* findByPath(start: RModule, path: Value, inherit: Value): Task<FoundConstant | null> {
  const step = yield* lastStep(start, path, isTruthy(inherit), false);
  return step && findConstant(step.tables, step.name);
}

/** Undefined unless each name in the path is a loaded constant of the module before it. */
function ownConstantAt(start: RModule, path: string): Value | undefined {
  for (let owner: Value | undefined = start, from = 0; owner instanceof RModule;) {
    const end = path.indexOf("::", from);
    const entry: ConstantEntry | undefined = owner.constants.get(path.slice(from, end < 0 ? path.length : end));
    if (entry?.pending !== null || entry.deprecated) break;
    if (end < 0) return entry.value;
    owner = entry.value;
    from = end + 2;
  }
  return undefined;
}

/** What a single name finds first. */
function entryNamed(self: RModule, path: Value, inherit: Value): ConstantEntry | undefined {
  const name = param.plainName(path) ?? "";
  return self.constants.get(name) ?? (isTruthy(inherit) ? firstEntry(inheritedTables(self), name) : undefined);
}

module.method("const_get", [param.value, param.optionalValue], (self, path, inherit = true) => {
  const found = entryNamed(self, path, inherit);
  if (isSettled(found, false)) return found!.value!;
  const nested = path instanceof RString && path.isAscii ? ownConstantAt(self, path.bytes) : undefined;
  return nested === undefined ? getByPath(self, path, inherit) : nested;
});

function* getByPath(self: RModule, path: Value, inherit: Value): Task {
  const { owner, tables, name } = (yield* lastStep(self, path, isTruthy(inherit), true))!;
  return yield* constantValue(owner, name, yield* loadConstant(tables, name), false);
}

function* isDefinedByPath(self: RModule, path: Value, inherit: Value): Task {
  return (yield* findByPath(self, path, inherit)) !== null;
}

module.method("const_defined?", [param.value, param.optionalValue], (self, path, inherit = true) => {
  const found = entryNamed(self, path, inherit);
  if (found === undefined && isConstantName(param.plainName(path) ?? "?")) return false;
  return found?.pending === null || isDefinedByPath(self, path, inherit);
});

export function positionArray(position: SourcePosition | null): RArray | null {
  return position && new RArray([newString(position.path), position.line]);
}

module.method("const_source_location", [param.value, param.optionalValue], function* (self, path, inherit = true) {
  const found = yield* findByPath(self, path, inherit);
  return found && (positionArray(found.entry.pending?.position ?? found.entry.position) ?? new RArray([]));
});

module.method("const_set", [param.name, param.value], function* (self, name, value) {
  yield* setConstant(self, checkConstantName(self, name), value, yield* callerPosition());
  return value;
});

module.method("const_missing", [param.name], function* (self, name) {
  const found = findConstant(scopedTables(self), name);
  if (!found?.entry.isPrivate) throw yield* missingConstantError(self, name);
  throw nameError(`private constant ${moduleName(found.owner)}::${name} referenced`, name, found.owner);
});

function publicConstants(tables: readonly RModule[]): RArray {
  const isPublic = new Map<string, boolean>();
  for (const table of tables) {
    for (const [name, entry] of table.constants) if (!isPublic.has(name)) isPublic.set(name, !entry.isPrivate);
  }
  return symbolArray([...isPublic.keys()].filter((name) => isPublic.get(name)));
}

function constantsOf(owner: RModule, inherit: Value = true): RArray {
  if (!isTruthy(inherit)) return publicConstants([owner]);
  const end = owner === classes.Object ? -1 : owner.ancestors.indexOf(classes.Object.chain[0]);
  return publicConstants([owner, ...owner.ancestors.slice(0, end < 0 ? undefined : end)]);
}

module.method("constants", [param.optionalValue], constantsOf);

module.singletonMethod("constants", [param.optionalValue], function* (self, inherit) {
  const frame = inherit === undefined && self === classes.Module ? yield* callerFrame() : null;
  return frame === null ? constantsOf(self, inherit) : publicConstants(lexicalTables(frame.origin.scope));
});

function ownEntry(owner: RModule, name: string): ConstantEntry {
  const entry = owner.constants.get(name);
  if (entry === undefined) throw nameError(`constant ${moduleName(owner)}::${name} not defined`, name, owner);
  return entry;
}

module.privateMethod("remove_const", [param.name], function* (self, name) {
  if (!isConstantName(name)) throw nameError(`'${name}' is not allowed as a constant name`, name, self);
  checkFrozen(self);
  if (!self.constants.has(name) && findConstant(scopedTables(self), name) !== null) {
    throw nameError(`cannot remove ${qualifiedName(self, name)}`, name, self);
  }
  const { value = null, deprecated } = ownEntry(self, name);
  if (deprecated) yield* warn(`constant ${moduleName(self)}::${name} is deprecated`, "deprecated");
  changeClass({ kind: "constant", target: self, name, entry: undefined });
  return value;
});

const FLAG_SETTERS = {
  private_constant: { isPrivate: true },
  public_constant: { isPrivate: false },
  deprecate_constant: { deprecated: true },
};

for (const [method, flags] of Object.entries(FLAG_SETTERS)) {
  module.method(method, [param.rest], function* (self, names) {
    checkFrozen(self);
    if (names.length === 0) yield* warn(`Module#${method} with no argument is just ignored`, "verbose");
    for (const given of names) {
      const name = yield* toName(given);
      const { value, pending, isPrivate, deprecated, position } = ownEntry(self, name);
      changeClass({
        kind: "constant",
        target: self,
        name,
        entry: { value, pending, isPrivate, deprecated, position, ...flags },
      });
    }
    return self;
  });
}
