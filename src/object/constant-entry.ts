import { Assumption } from "./assumption.ts";
import type { Task } from "./result.ts";
import type { Value } from "./value.ts";
import { world } from "./world.ts";

/** A constant whose value has to be fetched, by an autoload or from another Ractor. */
export interface PendingConstant {
  /** The file, if it is an autoload. */
  readonly feature: string | undefined;
  /** The value, or undefined if there is none after all and the search should go on. */
  load(): Task<Value | undefined>;
  /** What `defined?` and `const_defined?` say, without loading. */
  isDefined(): boolean;
  /** Where the definition that it keeps back was made. */
  readonly position?: SourcePosition;
  /** Offers it a definition of the constant. True if it keeps that back, to publish it later. */
  hold?(entry: ConstantEntry): boolean;
}

export interface SourcePosition {
  readonly path: string;
  readonly line: number;
}

/** A row of a constant table. Rows are replaced and never changed. */
export interface ConstantEntry {
  /** Undefined while `pending`. A builtin constant's is a getter, which makes the value on first use. */
  readonly value: Value | undefined;
  readonly pending: PendingConstant | null;
  readonly isPrivate: boolean;
  readonly deprecated: boolean;
  readonly position: SourcePosition | null;
}

export function constantEntry(value: Value, position: SourcePosition | null = null): ConstantEntry {
  return { value, pending: null, isPrivate: false, deprecated: false, position };
}

/** Holds until any constant of this name changes or comes into view. */
export function constantAssumption(name: string): Assumption {
  let assumption = world.constantAssumptions.get(name);
  if (assumption === undefined) world.constantAssumptions.set(name, (assumption = new Assumption(name)));
  return assumption;
}

export function invalidateConstant(name: string): void {
  const assumption = world.constantAssumptions.get(name);
  world.constantAssumptions.delete(name);
  assumption?.invalidate();
}
