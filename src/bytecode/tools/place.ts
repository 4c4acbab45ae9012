import { type Bytecode, type BytecodeKind, isHandler } from "../bytecode.ts";

/** A body with those that it is written in. */
export interface Place extends Pick<Bytecode, "kind" | "name" | "locals"> {
  readonly parent: Place | null;
}

function isNested(kind: BytecodeKind): boolean {
  return kind === "block" || kind === "plain" || kind === "eval" || isHandler(kind);
}

export function placeOf({ kind, name, locals }: Omit<Place, "parent">, outer: Place | null): Place {
  return { kind, name, locals, parent: isNested(kind) ? outer : null };
}

export function outerPlace(place: Place | null, level: number): Place | null {
  let outer = place;
  for (let passed = 0; passed < level && outer !== null; passed++) outer = outer.parent;
  return outer;
}

export function baseLabelOf(place: Place): string {
  return place.parent === null ? place.name : baseLabelOf(place.parent);
}

export function labelOf(place: Place): string {
  const { kind, parent } = place;
  if (parent === null) return place.name;
  if (kind === "eval") return labelOf(parent);
  if (isHandler(kind)) return `${kind === "guard" ? "defined guard" : kind} in ${labelOf(parent)}`;
  let levels = 1;
  for (let outer = parent; outer.parent !== null; outer = outer.parent) if (outer.kind === "block") levels++;
  return `block ${levels > 1 ? `(${levels} levels) ` : ""}in ${baseLabelOf(place)}`;
}
