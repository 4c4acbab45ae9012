import { changeClass } from "../object/class-change.ts";
import { type ConstantEntry, type SourcePosition, constantEntry } from "../object/constant-entry.ts";
import { moduleName } from "../object/describe.ts";
import { frozenError, nameError, typeError, withInspected } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { send } from "./call.ts";
import { checkSend, inspect } from "./conversion.ts";
import { hasBuiltin } from "./method-bodies.ts";
import type { Scope } from "./scope.ts";
import { warn } from "./warnings.ts";

export interface FoundConstant {
  readonly owner: RModule;
  readonly entry: ConstantEntry;
}

/** Where `module.const_get` looks: its ancestors, and for a module Object's too. */
export function inheritedTables(module: RModule): readonly RModule[] {
  const { ancestors } = module;
  const own = ancestors[0] === module ? ancestors : [module, ...ancestors];
  return module instanceof RClass ? own : own.concat(classes.Object.ancestors);
}

/** Where `module::Name` looks, which leaves out top-level constants. */
export function scopedTables(module: RModule): readonly RModule[] {
  return [module, ...module.ancestors.filter((ancestor) => ancestor !== classes.Object)];
}

/** Where a bare name looks: the enclosing modules, then the innermost one's ancestors. */
export function lexicalTables(scope: Scope): readonly RModule[] {
  const tables: RModule[] = [];
  for (let outer = scope.lexical; outer.parent !== null; outer = outer.parent.lexical) {
    tables.push(outer.module);
    if (outer.isSingleton) tables.push((outer.module as RClass).superclass!);
  }
  const innermost = scope.lexical.module;
  const attached = innermost instanceof RClass ? innermost.attached : undefined;
  return tables.concat(inheritedTables(innermost), attached instanceof RModule ? inheritedTables(attached) : []);
}

/** The first constant of this name that is defined, without loading it. */
export function findConstant(tables: readonly RModule[], name: string): FoundConstant | null {
  for (const owner of tables) {
    const entry = owner.constants.get(name);
    if (entry !== undefined && (entry.pending?.isDefined() ?? true)) return { owner, entry };
  }
  return null;
}

/** The first entry of this name, even if it has yet to be loaded. */
export function firstEntry(tables: readonly RModule[], name: string): ConstantEntry | undefined {
  for (let index = 0; index < tables.length; index++) {
    const entry = tables[index].constants.get(name);
    if (entry !== undefined) return entry;
  }
  return undefined;
}

/** Whether the same search will find it again, with no warning, until a constant of that name changes. */
export function isSettled(entry: ConstantEntry | undefined, scoped: boolean): boolean {
  return entry?.pending === null && !entry.deprecated && !(scoped && entry.isPrivate);
}

export interface LoadedConstant extends FoundConstant {
  readonly value: Value;
}

/** The first constant of this name, autoloading on the way. */
export function* loadConstant(tables: readonly RModule[], name: string): Task<LoadedConstant | null> {
  for (const owner of new Set(tables)) {
    const entry = owner.constants.get(name);
    if (entry === undefined) continue;
    const value = entry.pending === null ? entry.value : yield* entry.pending.load();
    if (value !== undefined) return { owner, entry, value };
  }
  return null;
}

export function qualifiedName(module: RModule, name: string): string {
  return module === classes.Object ? name : `${moduleName(module)}::${name}`;
}

/** The message respects a module's own `name`, or else its `inspect`. */
export function* missingConstantError(module: RModule, name: string): Task<RException> {
  const given = module === classes.Object ? undefined : yield* checkSend(module, "name");
  const prefix =
    module === classes.Object ? "" : `${(given instanceof RString ? given : yield* inspect(module)).text}::`;
  return nameError(`uninitialized constant ${prefix}${name}`, name, module);
}

export function checkModule(value: Value): RModule {
  if (value instanceof RModule) return value;
  throw withInspected(typeError(""), value, " is not a class/module");
}

/** The value of what a search from `module` found, with its warning, its privacy and `const_missing`. */
export function* constantValue(module: RModule, name: string, found: LoadedConstant | null, scoped: boolean): Task {
  if (found !== null && !(scoped && found.entry.isPrivate)) {
    if (found.entry.deprecated) yield* warn(`constant ${moduleName(found.owner)}::${name} is deprecated`, "deprecated");
    return found.value;
  }
  if (!hasBuiltin(module, "const_missing")) return yield send(module, "const_missing", symbol(name));
  if (found === null) throw yield* missingConstantError(module, name);
  throw nameError(`private constant ${moduleName(found.owner)}::${name} referenced`, name, found.owner);
}

/** Assigns a constant as Ruby code does, with the warning, the naming and the hook. */
export function* setConstant(target: RModule, name: string, value: Value, position: SourcePosition | null): Task<void> {
  const previous = target.constants.get(name);
  if (target.frozen) throw frozenError(target);
  if (previous?.pending === null) {
    yield* warn(`already initialized constant ${qualifiedName(target, name)}`, "always", position);
    if (previous.position !== null) yield* warn(`previous definition of ${name} was here`, "always", previous.position);
  }
  storeConstant(target, name, value, position);
  yield* announceConstant(target, name);
}

export function storeConstant(target: RModule, name: string, value: Value, position: SourcePosition | null): void {
  const { isPrivate = false, deprecated = false, pending } = target.constants.get(name) ?? {};
  const entry = { ...constantEntry(value, position), isPrivate, deprecated };
  if (!pending?.hold?.(entry)) changeClass({ kind: "constant", target, name, entry });
  if (value instanceof RModule) nameModule(value, target, name);
}

export function* announceConstant(target: RModule, name: string): Task<void> {
  if (!hasBuiltin(target, "const_added")) yield send(target, "const_added", symbol(name));
}

function nameModule(module: RModule, outer: RModule, name: string): void {
  const permanent = outer.hasPermanentName;
  if (module.hasPermanentName || (module.name !== null && !permanent)) return;
  changeClass({ kind: "name", target: module, name: qualifiedName(outer, name), permanent });
  if (!permanent) return;
  for (const [inner, { value }] of module.constants) if (value instanceof RModule) nameModule(value, module, inner);
}
