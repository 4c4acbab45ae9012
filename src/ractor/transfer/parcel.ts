import type { Group } from "./groups.ts";

/**
 * An object graph as flat data that any node can unpack, any number of times.
 *
 * The first mention of an object in `words` has all that is needed to allocate it, so cycles need no patching. Its
 * contents follow at once, which leaves them near it in memory, or after everything else beyond MAX_NESTING. Strings
 * take their bytes from `text` in turn. Shareable objects are not inside, but in the linked Groups.
 */
export interface Parcel {
  readonly words: readonly number[];
  /** Where in `words` it begins. */
  readonly start: number;
  readonly text: string;
  readonly links: readonly Group[];
}

/** What comes first in a value, and what follows it. A shape is an index, and its definition when that is a new one. */
export const enum Tag {
  Nil,
  True,
  False,
  /** The number. */
  Fixnum,
  /** Hexadecimal digits. */
  Bignum,
  /** Two halves. */
  Float,
  /** The name. */
  Symbol,
  /** An object's position among those mentioned so far. */
  Again,
  /** A link's position, and a position among its members. */
  Shared,
  /** An entity's id. */
  Module,
  /** A shape, an encoding and bytes. */
  String,
  /** An encoding and bytes: the frozen key of a Hash, which has no identity worth keeping. */
  Key,
  /** A shape. */
  Object,
  Array,
  Hash,
  /** A shape, a Code, and whether it is a lambda. */
  Closure,
  /** A Code. */
  Env,
  /** A Portable's index, its facts, and a shape unless it is canonical. */
  Native,
}

/** Every parcel starts out knowing these shapes. */
export const enum CommonShape {
  String,
  Array,
  Hash,
  Count,
}

export const enum HashFlag {
  ByIdentity = 1,
  DefaultProc = 2,
  Ruby2Keywords = 4,
}

/** How deep packing and unpacking recurse. */
export const MAX_NESTING = 32;

export const NO_LINKS: readonly Group[] = [];

export const FLOAT = new Float64Array(1);
export const FLOAT_HALVES = new Int32Array(FLOAT.buffer);
