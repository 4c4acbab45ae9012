import type { RBasic } from "../../object/basic.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import type { Visibility } from "../../object/method-entry.ts";
import type { RClass, RModule } from "../../object/module.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { ProcMethod } from "../../vm/method-bodies.ts";
import type { RProc } from "../../vm/proc.ts";
import { entities } from "../replication/entities.ts";
import type { ParcelReader, ParcelWriter } from "./parcel.ts";
import { isShareable } from "./shareable.ts";

// An object's singleton class crosses as its chain. What goes by id is never collected, so methods that are only
// shareable Procs, as an OpenStruct's are, go among the object's contents instead.

/** A singleton class's chain, in which `own` is the place of the class itself, or of null if its methods follow. */
export interface SingletonPlan {
  readonly chain: readonly (RModule | null)[];
  readonly own: number;
}

/** A name, a visibility and a Proc for each, or null unless all can go that way. */
export function procMethodsOf(singleton: RClass): Value[] | null {
  const values: Value[] = [];
  for (const [name, row] of singleton.methods) {
    if (!("owner" in row && row.originalName === name)) return null;
    if (!(row.body instanceof ProcMethod && isShareable(row.body.proc))) return null;
    values.push(symbol(name), symbol(row.visibility), row.body.proc);
  }
  return values;
}

export function defineProcMethods(owner: RClass, values: readonly Value[]): void {
  for (let at = 0; at < values.length; at += 3) {
    const { name } = values[at] as RSymbol;
    const visibility = (values[at + 1] as RSymbol).name as Visibility;
    const body = new ProcMethod(values[at + 2] as RProc, { owner, name, occurrence: 0 });
    applyChange({ kind: "method", target: owner, name, row: { name, originalName: name, owner, visibility, body } });
  }
}

export function writeSingletonPlan(out: ParcelWriter, klass: RClass): void {
  out.word(klass.isSingleton ? klass.chain.length : 0);
  if (!klass.isSingleton) return;
  out.word(klass.chain.indexOf(klass));
  for (const link of klass.chain) out.wide(link === klass && procMethodsOf(klass) !== null ? 0 : entities().idOf(link));
}

/** Undefined for an ordinary class. */
export function readSingletonPlan(input: ParcelReader): SingletonPlan | undefined {
  const length = input.word();
  if (length === 0) return undefined;
  const own = input.word();
  return { own, chain: Array.from({ length }, () => (entities().get(input.wide()) as RModule | undefined) ?? null) };
}

export function giveSingleton(object: RBasic, { chain, own }: SingletonPlan): void {
  const target = singletonClassOf(object);
  applyChange({ kind: "chain", target, chain: chain.map((link, index) => (index === own ? target : link!)) });
  for (const [name, source] of chain[own]?.methods ?? []) {
    const row = "owner" in source ? { ...source, owner: target, body: source.body.rebound(target, 0) } : source;
    applyChange({ kind: "method", target, name, row });
  }
}
