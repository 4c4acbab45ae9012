import { type ConstantEntry, invalidateConstant } from "./constant-entry.ts";
import type { MethodRow } from "./method-entry.ts";
import { type ClassVariable, RClass, RModule } from "./module.ts";
import { deleteVariable, writeVariable } from "./object.ts";
import { Refinement } from "./refinement.ts";
import type { Value } from "./value.ts";
import { world } from "./world.ts";

/** Everything that can happen to a module, as data, so that other workers can repeat it. Undefined removes. */
export type ClassChange = { readonly target: RModule } & (
  | { readonly kind: "method"; readonly name: string; readonly row: MethodRow | undefined }
  | { readonly kind: "constant"; readonly name: string; readonly entry: ConstantEntry | undefined }
  | { readonly kind: "classVariable" | "instanceVariable"; readonly name: string; readonly value: Value | undefined }
  | { readonly kind: "include" | "prepend"; readonly module: RModule }
  | { readonly kind: "chain"; readonly chain: RModule[] }
  | { readonly kind: "superclass"; readonly target: RClass; readonly superclass: RClass }
  | { readonly kind: "name"; readonly name: string | null; readonly permanent: boolean }
  | { readonly kind: "freeze" }
);

/**
 * The only way to change a module. It checks nothing and runs no hook.
 * Call it from a Task: when that next yields or ends, compiled code that the change made wrong leaves the stack.
 */
export function changeClass(change: ClassChange): void {
  world.replicator?.publish(change);
  applyChange(change);
}

/** Makes a change without telling other workers, as when it came from one. */
export function applyChange(change: ClassChange): void {
  const target = change.target;
  switch (change.kind) {
    case "method":
      update(target.methods, change.name, change.row);
      if (typeof change.row?.body === "object" && change.row.body.usesCell) world.cellMethodNames.add(change.name);
      if (target instanceof Refinement) world.refinedNames.add(change.name);
      forgetMethod(target instanceof Refinement ? target.target : target, change.name);
      break;
    case "constant":
      update(target.constants, change.name, change.entry);
      invalidateConstant(change.name);
      break;
    case "classVariable":
      storeClassVariable(target, change.name, change.value);
      break;
    case "instanceVariable":
      if (change.value === undefined) deleteVariable(target, change.name);
      else writeVariable(target, change.name, change.value);
      break;
    case "include":
    case "prepend":
      mixIn(target, change.module, change.kind);
      break;
    case "chain":
      for (const module of change.chain) if (!target.chain.includes(module)) module.addHeir(target);
      target.chain = change.chain;
      ancestorsChanged(target, change.chain);
      break;
    case "superclass":
      change.target.superclass = change.superclass;
      change.target.lineage = [...change.superclass.lineage, change.target];
      change.target.allocator = change.target.isSingleton ? null : change.superclass.allocator;
      if (isObjectSingleton(change.target)) keepYoung(change.target);
      change.superclass.addHeir(target);
      if (target.cachedAncestors !== null) ancestorsChanged(target, change.superclass.ancestors);
      break;
    case "name":
      target.name = change.name;
      target.hasPermanentName = change.permanent;
      break;
    case "freeze":
      target.shape = target.shape.asFrozen();
      break;
  }
}

function storeClassVariable(target: RModule, name: string, value: Value | undefined): void {
  const variable = (target.classVariables ??= new Map<string, ClassVariable>()).get(name);
  if (variable !== undefined && value !== undefined) return void (variable.value = value);
  update(target.classVariables, name, value === undefined ? undefined : { value });
  invalidateConstant(name);
}

function update<T>(table: Map<string, T>, name: string, value: T | undefined): void {
  if (value === undefined) table.delete(name);
  else table.set(name, value);
}

/** Visits the classes that may have cached something: those whose ancestors have been asked for. */
function forEachDescendant(module: RModule, visit: (descendant: RClass) => void): void {
  if (!isObjectSingleton(module)) adoptYoung();
  const work = [module];
  for (let next = work.pop(); next !== undefined; next = work.pop()) {
    if (next instanceof RClass) {
      if (next.cachedAncestors === null) continue;
      visit(next);
    }
    for (const heir of next.liveHeirs()) if (heir instanceof RClass) work.push(heir);
  }
}

/** Makes every call of a name on the module's instances search again. */
export function forgetMethod(module: RModule, name: string): void {
  forEachDescendant(module, (descendant) => forgetLookup(descendant, name));
}

function forgetLookup(klass: RClass, name: string): void {
  const stale = klass.lookups.get(name);
  klass.lookups.delete(name);
  stale?.invalidate();
}

/** `is_a?` depends on the lookup of this name, which no method can have. */
export const ANCESTRY = "%ancestors";

function ancestorsChanged(target: RModule, added: readonly RModule[]): void {
  const descendants: RClass[] = [];
  forEachDescendant(target, (descendant) => descendants.push(descendant));
  for (const descendant of descendants) {
    descendant.cachedAncestors = null;
    for (const name of descendant.lookups.keys()) {
      if (name === ANCESTRY || added.some((module) => module.methods.has(name))) forgetLookup(descendant, name);
    }
  }
  // Lookups that survive must stay reachable by the next change.
  for (const descendant of descendants) void descendant.ancestors;
  for (const module of added) {
    for (const name of module.constants.keys()) invalidateConstant(name);
    module.classVariables?.forEach((_, name) => invalidateConstant(name));
  }
}

/** A module's new ancestors also reach everything that already has the module in its chain. */
function mixIn(target: RModule, module: RModule, side: "include" | "prepend"): void {
  if (!(target instanceof RClass)) adoptYoung();
  const holders = target instanceof RClass ? [target] : [target, ...target.liveHeirs()];
  const front = target.chain[0];
  for (const holder of holders) {
    const origin = holder.chain.indexOf(target);
    if (side === "include") splice(holder, module, origin + 1, holder.chain.length, true);
    else splice(holder, module, holder === target ? 0 : Math.max(holder.chain.indexOf(front), 0), origin, false);
    ancestorsChanged(holder, module.chain);
  }
}

/** Inserts a module's chain at `start`, keeping its order around any members already in [start, end). */
function splice(holder: RModule, module: RModule, start: number, end: number, including: boolean): void {
  const chain = [...holder.chain];
  const inherited = including && holder instanceof RClass ? holder.superclass?.ancestors : undefined;
  let position = start;
  for (const member of module.chain) {
    const existing = chain.indexOf(member);
    if (existing >= 0 && (including || existing < end)) {
      position = Math.max(position, existing + 1);
    } else if (!inherited?.includes(member)) {
      chain.splice(position++, 0, member);
      end++;
      if (existing < 0) member.addHeir(holder);
    }
  }
  holder.chain = chain;
}

// An heir is held by a WeakRef, which keeps it through every young collection. Most objects with a singleton class,
// such as OpenStructs, die sooner than that. So their classes are adopted only if some module changes while they are
// young, or if they are still in use afterwards.

const MAX_YOUNG_SINGLETONS = 16;

function isObjectSingleton(module: RModule): boolean {
  return module instanceof RClass && module.isSingleton && !(module.attached instanceof RModule);
}

function keepYoung(singleton: RClass): void {
  if (world.youngSingletons.length === MAX_YOUNG_SINGLETONS) world.youngSingletons.splice(0).forEach(putToSleep);
  singleton.isAdopted = false;
  world.youngSingletons.push(singleton);
}

function adoptYoung(): void {
  if (world.youngSingletons.length > 0) world.youngSingletons.splice(0).forEach(adopt);
}

function adopt(singleton: RClass): void {
  singleton.isAdopted = true;
  singleton.superclass!.addHeir(singleton);
  for (const member of singleton.chain) if (member !== singleton) member.addHeir(singleton);
}

function putToSleep(singleton: RClass): void {
  singleton.lookups.forEach((stale) => stale.invalidate());
  singleton.lookups.clear();
  singleton.cachedAncestors = null;
  singleton.wake = wake;
}

/** Its modules may have gained ancestors meanwhile. */
function wake(singleton: RClass): void {
  singleton.wake = null;
  for (const member of singleton.chain) {
    if (member !== singleton) splice(singleton, member, singleton.chain.indexOf(member), singleton.chain.length, true);
  }
  adopt(singleton);
}
