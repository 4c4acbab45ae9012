import { type ClassChange, applyChange } from "../../object/class-change.ts";
import type { ConstantEntry } from "../../object/constant-entry.ts";
import { WITHHELD, getInstanceVariable } from "../../object/instance-variables.ts";
import type { RModule } from "../../object/module.ts";
import type { Value } from "../../object/value.ts";
import { WithheldConstant } from "../isolation.ts";
import { isShareable } from "../transfer/shareable.ts";
import { entities } from "./entities.ts";
import { type RowRecord, describeRow, rememberBuiltin, reviveRow } from "./methods.ts";
import { type ValueRecord, describeValue, reviveValue } from "./values.ts";

/**
 * One part of a module that can change by itself: a letter for the kind, and then a name if there can be several.
 * The log holds the state of an aspect and not the steps to it, so many changes make one record.
 */
export type Aspect = string;

const METHOD = "m";
const CONSTANT = "c";
const CLASS_VARIABLE = "v";
export const VARIABLE = "i";
const ANCESTRY = "a";
const NAME = "n";
const FROZEN = "f";

export function aspectOf(change: ClassChange): Aspect {
  switch (change.kind) {
    case "method":
      return METHOD + change.name;
    case "constant":
      return constantAspect(change.name);
    case "classVariable":
      return CLASS_VARIABLE + change.name;
    case "instanceVariable":
      return VARIABLE + change.name;
    case "name":
      return NAME;
    case "freeze":
      return FROZEN;
    default:
      return ANCESTRY;
  }
}

export function constantAspect(name: string): Aspect {
  return CONSTANT + name;
}

export function variableAspects(module: RModule): Aspect[] {
  const classVariables = [...(module.classVariables?.keys() ?? [])].map((name) => CLASS_VARIABLE + name);
  return classVariables.concat(module.shape.names().map((name) => VARIABLE + name));
}

/** The aspects in which a module differs from a new one. */
export function allAspects(module: RModule): Aspect[] {
  return [
    ...(module.name === null ? [] : [NAME]),
    ...(module.chain.length === 1 ? [] : [ANCESTRY]),
    ...(module.frozen ? [FROZEN] : []),
    ...[...module.methods.keys()].map((name) => METHOD + name),
    ...[...module.constants.keys()].map(constantAspect),
    ...variableAspects(module),
  ];
}

/** A value that is not shareable stays with the main Ractor, and whoever reads it has to ask. */
const ABSENT = null;
const ASK = "ask";

type ConstantRecord = Omit<ConstantEntry, "value" | "pending"> & {
  readonly value: ValueRecord | typeof ASK;
  readonly feature: string | undefined;
};

export type AspectState = unknown;

function describeConstant(entry: ConstantEntry): ConstantRecord {
  const { value, pending, isPrivate, deprecated, position } = entry;
  const described = value !== undefined && isShareable(value) ? describeValue(value) : ASK;
  return { value: described, feature: pending?.feature, isPrivate, deprecated, position };
}

function reviveConstant(owner: RModule, name: string, record: ConstantRecord): ConstantEntry {
  const { value: described, feature, isPrivate, deprecated, position } = record;
  if (described === ASK) {
    return { value: undefined, pending: new WithheldConstant(owner, name, feature), isPrivate, deprecated, position };
  }
  let value: Value | undefined;
  return {
    // A worker reads few of a program's constants, and some are large.
    get value(): Value {
      return value === undefined ? (value = reviveValue(described)) : value;
    },
    pending: null,
    isPrivate,
    deprecated,
    position,
  };
}

/** A `volatile` variable changes too often to be worth logging. */
export function describeAspect(module: RModule, aspect: Aspect, volatile: boolean): AspectState {
  const name = aspect.slice(1);
  switch (aspect[0]) {
    case METHOD: {
      const row = module.methods.get(name);
      return row === undefined ? ABSENT : describeRow(row);
    }
    case CONSTANT: {
      const entry = module.constants.get(name);
      return entry === undefined ? ABSENT : describeConstant(entry);
    }
    case VARIABLE: {
      const value = getInstanceVariable(module, name);
      if (volatile) return ASK;
      return value === undefined ? ABSENT : isShareable(value) ? describeValue(value) : ASK;
    }
    case CLASS_VARIABLE:
      return module.classVariables?.has(name) ? ASK : ABSENT;
    case ANCESTRY:
      return module.chain.map((link) => entities().idOf(link));
    case NAME:
      return [module.name, module.hasPermanentName];
    default:
      return true;
  }
}

export function applyAspect(target: RModule, aspect: Aspect, state: AspectState): void {
  const name = aspect.slice(1);
  switch (aspect[0]) {
    case METHOD:
      rememberBuiltin(target, name);
      return applyChange({
        kind: "method",
        target,
        name,
        row: state === ABSENT ? undefined : reviveRow(state as RowRecord),
      });
    case CONSTANT: {
      const entry = state === ABSENT ? undefined : reviveConstant(target, name, state as ConstantRecord);
      return applyChange({ kind: "constant", target, name, entry });
    }
    case VARIABLE:
      setVariable(target, WITHHELD + name, state === ASK ? true : undefined);
      return setVariable(
        target,
        name,
        state === ABSENT || state === ASK ? undefined : reviveValue(state as ValueRecord),
      );
    case CLASS_VARIABLE:
      return applyChange({ kind: "classVariable", target, name, value: state === ABSENT ? undefined : null });
    case ANCESTRY: {
      const chain = reviveChain(state);
      mixInChain(target, chain);
      return applyChange({ kind: "chain", target, chain });
    }
    case NAME: {
      const [given, permanent] = state as [string | null, boolean];
      return applyChange({ kind: "name", target, name: given, permanent });
    }
    default:
      return applyChange({ kind: "freeze", target });
  }
}

function setVariable(target: RModule, name: string, value: Value | undefined): void {
  if (value !== getInstanceVariable(target, name)) applyChange({ kind: "instanceVariable", target, name, value });
}

/** For an aspect that this node has changed too. Its own state comes later in the log and wins, but ancestors add up. */
export function mergeAspect(target: RModule, aspect: Aspect, state: AspectState): void {
  if (aspect === ANCESTRY) mixInChain(target, reviveChain(state));
}

function reviveChain(state: AspectState): RModule[] {
  return (state as number[]).map((id) => entities().get(id) as RModule);
}

/** Mixing in carries the new ancestors to whatever here includes the target, though not in their exact order. */
function mixInChain(target: RModule, chain: RModule[]): void {
  const own = chain.indexOf(target);
  chain.forEach((module, index) => {
    if (!target.chain.includes(module)) applyChange({ kind: index < own ? "prepend" : "include", target, module });
  });
}
