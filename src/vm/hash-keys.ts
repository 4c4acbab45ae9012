import { RArray } from "../object/array.ts";
import { RBasic } from "../object/basic.ts";
import { isIdentical, realClassOf } from "../object/class-of.ts";
import { RFloat } from "../object/float.ts";
import { CODE_MASK, identityCode, mixCode, stringCode, fixnumCode, symbolCode } from "../object/hash-code.ts";
import { type RHash, type Slot, absentSlot } from "../object/hash.ts";
import { type Outcome, type Result, type Task, UNWIND, settle } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { RSymbol } from "../object/symbol.ts";
import { type Value, isTruthy, type Integer } from "../object/value.ts";
import { builtinFinderByShape } from "./builtin-finder.ts";
import { toInteger } from "./conversion.ts";
import { guardOuterRecursion } from "./recursion.ts";
import { continueWith } from "./results.ts";
import { sendEql, sendHash } from "./senders.ts";

// Finding any key in a Hash. Each `quickX` runs no Ruby, and gives undefined when its Task `slowX` is needed:
//
//   const slot = quickSlot(hash, key) ?? (yield* slowSlot(hash, key));
//
// A Slot is good only until Ruby next runs.

/** The builtin `hash` and `eql?` of a class whose objects are made of others. `eql` is given two of one class. */
interface Composite<T extends RBasic = RBasic> {
  code(value: T, depth: number): number | undefined;
  eql(left: T, right: T, depth: number): boolean | undefined;
}

type Protocol = "identity" | "string" | Composite;

const hashProtocols: Record<string, Protocol> = { "Kernel#hash": "identity", "String#hash": "string" };
const eqlProtocols: Record<string, Protocol> = {
  "Kernel#eql?": "identity",
  "BasicObject#==": "identity",
  "String#eql?": "string",
};
const hashProtocolOf = builtinFinderByShape("hash", hashProtocols);
const eqlProtocolOf = builtinFinderByShape("eql?", eqlProtocols);

export function declareCompositeKey<T extends RBasic>(className: string, composite: Composite<T>): void {
  hashProtocols[`${className}#hash`] = eqlProtocols[`${className}#eql?`] = composite;
}

/** For a class whose `hash` is `hashOfParts`, and whose `eql?` compares classes and then the parts. */
export function byParts<T extends RBasic>(parts: (value: T) => readonly Value[]): Composite<T> {
  return {
    code: (value, depth) => quickPartsCode(parts(value), depth),
    eql: (left, right, depth) => quickPartsEql(parts(left), parts(right), depth),
  };
}

const ARRAY_KEY: Composite<RArray> = {
  code: (array, depth) => quickPartsCode(array.elements, depth),
  eql: (left, right, depth) => quickPartsEql(left.elements, right.elements, depth),
};

declareCompositeKey("Array", ARRAY_KEY);

/** Anything nested deeper may be a cycle, which only the Tasks detect. */
const MAX_QUICK_DEPTH = 8;

export function quickCode(value: Value, depth: number = 0): number | undefined {
  return typeof value === "number" ? fixnumCode(value) : quickOtherCode(value, depth);
}

function quickOtherCode(value: Value, depth: number): number | undefined {
  if (value instanceof RSymbol) return symbolCode(value);
  if (!(value instanceof RBasic)) return identityCode(value);
  const protocol = hashProtocolOf(value.shape);
  if (typeof protocol === "object") return depth < MAX_QUICK_DEPTH ? protocol.code(value, depth + 1) : undefined;
  if (protocol === "string") return stringCode(value as RString);
  return protocol === undefined ? undefined : identityCode(value);
}

function quickPartsCode(parts: readonly Value[], depth: number): number | undefined {
  let code = parts.length;
  for (let index = 0; index < parts.length; index++) {
    const part = quickCode(parts[index], depth);
    if (part === undefined) return undefined;
    code = mixCode(code, part);
  }
  return code;
}

export function* slowCode(value: Value): Task<number> {
  const result = yield sendHash(value);
  return codeOfHash(typeof result === "number" ? result : yield* toInteger(result));
}

/** A builtin's code stays as it is, so that an object can stand in for a builtin key. */
function codeOfHash(hash: Integer): number {
  return typeof hash === "number" && (hash & CODE_MASK) === hash ? hash : identityCode(hash);
}

/** The `hash` of an object that is made of `parts`. */
export function hashOfParts(owner: RBasic, parts: readonly Value[]): number | Task<number> {
  return quickPartsCode(parts, 0) ?? guardedHash(owner, slowPartsCode(parts));
}

/** Every structure with a cycle in it has the same code. */
export function* guardedHash(owner: RBasic, code: Task<number>): Task<number> {
  return (yield* guardOuterRecursion("hash", owner, code)) ?? CODE_MASK;
}

function* slowPartsCode(parts: readonly Value[]): Task<number> {
  let code = parts.length;
  for (let index = 0; index < parts.length; index++) {
    code = mixCode(code, quickCode(parts[index]) ?? (yield* slowCode(parts[index])));
  }
  return code;
}

/** `eql?` as containers use it, where an object always matches itself. */
export function quickEql(left: Value, right: Value, depth: number = 0): boolean | undefined {
  if (typeof left === "number") return typeof right === "number" && left === right;
  return left === right || quickOtherEql(left, right, depth);
}

function quickOtherEql(left: Value, right: Value, depth: number): boolean | undefined {
  if (!(left instanceof RBasic)) return left instanceof RFloat && right instanceof RFloat && left.value === right.value;
  const protocol = eqlProtocolOf(left.shape);
  if (protocol === "identity") return false;
  if (protocol === "string") return right instanceof RString && (left as RString).equals(right);
  if (protocol === undefined || depth >= MAX_QUICK_DEPTH) return undefined;
  if (!(right instanceof RBasic)) return false;
  if (left.shape !== right.shape && realClassOf(left) !== realClassOf(right)) return undefined;
  return protocol.eql(left, right, depth + 1);
}

function quickPartsEql(ours: readonly Value[], theirs: readonly Value[], depth: number): boolean | undefined {
  if (ours.length !== theirs.length) return false;
  for (let index = 0; index < ours.length; index++) {
    const verdict = quickEql(ours[index], theirs[index], depth);
    if (verdict !== true) return verdict;
  }
  return true;
}

export function quickSlot(hash: RHash, key: Value): Slot | undefined {
  return hash.find(key) ?? quickObjectSlot(hash, key as RBasic);
}

/** The same for a key that is seldom simple. */
export function quickRareSlot(hash: RHash, key: Value): Slot | undefined {
  return key instanceof RBasic && !hash.byIdentity ? quickObjectSlot(hash, key) : hash.find(key);
}

function quickObjectSlot(hash: RHash, key: RBasic): Slot | undefined {
  const { shape } = key;
  const protocol = hashProtocolOf(shape);
  if (protocol === ARRAY_KEY && eqlProtocolOf(shape) === ARRAY_KEY) {
    const numbers = (key as RArray).elements;
    const code = numbersCode(numbers);
    if (code >= 0) return hash.findNumbers(numbers as number[], code);
  }
  const code = typeof protocol === "object" ? protocol.code(key, 1) : quickCode(key);
  return code === undefined ? undefined : hash.search(key, code, quickEql);
}

/** Negative unless they are all safe Integers. */
function numbersCode(values: readonly Value[]): number {
  let code = values.length;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "number") return -1;
    code = mixCode(code, fixnumCode(value));
  }
  return code;
}

/** With a `code`, the key is not asked for its `hash`. One generator does it all, since each costs as much as a search. */
export function* slowSlot(hash: RHash, key: Value, code: number | undefined = quickCode(key)): Task<Slot> {
  if (code === undefined) {
    let result = sendHash(key);
    if (result === UNWIND) result = yield result;
    code = codeOfHash(typeof result === "number" ? result : yield* toInteger(result));
  }
  const first = hash.firstWithCode(code);
  if (first < 0) return first;
  const candidate = hash.keyAt(first);
  let verdict = quickEql(key, candidate) ?? sendEql(key, candidate);
  if (verdict === UNWIND) verdict = yield verdict;
  return verdict === true && hash.keyAt(first) === candidate
    ? first
    : yield* slotAfter(hash, key, code, candidate, verdict);
}

/** Goes on from the `verdict` on the first key with the same code. */
function* slotAfter(hash: RHash, key: Value, code: number, first: Value, verdict: Value): Task<Slot> {
  // `eql?` may change the table, so the candidates are listed first, and the one that matches is looked up again.
  for (const candidate of hash.keysWithCode(code)) {
    const isMatch = isIdentical(candidate, first)
      ? verdict
      : (quickEql(key, candidate) ?? (yield sendEql(key, candidate)));
    const slot = isTruthy(isMatch) ? hash.search(candidate, code, isIdentical) : -1;
    if (slot >= 0) return slot;
  }
  return absentSlot(code);
}

/** What a builtin does with a key's Slot. */
type SlotUse<T> = (hash: RHash, slot: Slot, key: Value, extra: T) => Outcome;

/** `slowSlot` for the hottest builtins. It needs no Task unless a call stops or two keys share a code. */
export function withSlowSlot<T>(hash: RHash, key: Value, extra: T, use: SlotUse<T>): Outcome {
  const given = sendHash(key);
  if (typeof given !== "number") return useAfterHash(given, hash, key, extra, use);
  const code = codeOfHash(given);
  const first = hash.firstWithCode(code);
  if (first < 0) return use(hash, first, key, extra);
  const candidate = hash.keyAt(first);
  const verdict = quickEql(key, candidate) ?? sendEql(key, candidate);
  if (verdict === true && hash.keyAt(first) === candidate) return use(hash, first, key, extra);
  return useAfterEql(verdict, code, candidate, hash, key, extra, use);
}

function* useFound<T>(search: Task<Slot>, hash: RHash, key: Value, extra: T, use: SlotUse<T>): Task {
  return yield* settle(use(hash, yield* search, key, extra));
}

function* slotFromHash(hash: RHash, key: Value, given: Value): Task<Slot> {
  return yield* slowSlot(hash, key, codeOfHash(yield* toInteger(given)));
}

// These two are apart so that `withSlowSlot` allocates no context for their closures.

function useAfterHash<T>(given: Result, hash: RHash, key: Value, extra: T, use: SlotUse<T>): Outcome {
  return continueWith(given, (value) => useFound(slotFromHash(hash, key, value), hash, key, extra, use));
}

function useAfterEql<T>(
  verdict: Result,
  code: number,
  first: Value,
  hash: RHash,
  key: Value,
  extra: T,
  use: SlotUse<T>,
): Outcome {
  return continueWith(verdict, (value) => useFound(slotAfter(hash, key, code, first, value), hash, key, extra, use));
}

// For code that is not hot. None of these uses the default or checks for a frozen Hash.

export function* hashGet(hash: RHash, key: Value): Task<Value | undefined> {
  const slot = quickSlot(hash, key) ?? (yield* slowSlot(hash, key));
  return slot < 0 ? undefined : hash.valueAt(slot);
}

export function* hashSet(hash: RHash, key: Value, value: Value): Task {
  hash.put(quickSlot(hash, key) ?? (yield* slowSlot(hash, key)), key, value);
  return value;
}

/** Gives the value that the key had. */
export function* hashDelete(hash: RHash, key: Value): Task<Value | undefined> {
  const slot = quickSlot(hash, key) ?? (yield* slowSlot(hash, key));
  if (slot < 0) return undefined;
  const value = hash.valueAt(slot);
  hash.deleteAt(slot);
  return value;
}

/** Stores keys and values that alternate in `pairs`, from `start` on. It is a Task only if some key needs one. */
export function storePairs(hash: RHash, pairs: readonly Value[], start: number = 0): RHash | Task<RHash> {
  hash.reserve((pairs.length - start) >> 1);
  for (let index = start; index < pairs.length; index += 2) {
    const slot = quickSlot(hash, pairs[index]);
    if (slot === undefined) return storePairsSlowly(hash, pairs, index);
    hash.put(slot, pairs[index], pairs[index + 1]);
  }
  return hash;
}

function* storePairsSlowly(hash: RHash, pairs: readonly Value[], start: number): Task<RHash> {
  for (let index = start; index < pairs.length; index += 2) yield* hashSet(hash, pairs[index], pairs[index + 1]);
  return hash;
}

/** Stores every entry of `source`. It is a Task only if some key needs one. */
export function storeAll(hash: RHash, source: RHash): RHash | Task<RHash> {
  if (hash.size === 0 && hash.byIdentity === source.byIdentity && !hash.isIterating) {
    hash.replaceEntries(source);
    return hash;
  }
  if (source.size > hash.size >> 1 && source !== hash) hash.reserve(source.size);
  for (let at = source.next(0); at >= 0; at = source.next(at + 1)) {
    const key = source.keyAt(at);
    const slot = quickSlot(hash, key);
    if (slot === undefined) return storePairsSlowly(hash, source.keysAndValues(), 0);
    hash.put(slot, key, source.valueAt(at));
  }
  return hash;
}
