import { RArray } from "./array.ts";
import { inheritFlatly } from "./flat.ts";
import { RBasic } from "./basic.ts";
import { isIdentical, realClassOf } from "./class-of.ts";
import { runtimeError } from "./errors.ts";
import { RFloat } from "./float.ts";
import { fixnumCode, identityCode, stringCode, symbolCode } from "./hash-code.ts";
import { filledList, nilList, resizedList } from "./lists.ts";
import type { Shape } from "./shape.ts";
import { RString } from "./string.ts";
import { RSymbol } from "./symbol.ts";
import type { Value } from "./value.ts";
import { classes, shapes } from "./world.ts";

/** Where a key is. Zero or more is its entry's position. A negative one says that it is absent, and holds its code. */
export type Slot = number;

export function absentSlot(code: number): Slot {
  return -1 - code;
}

/** Up to this many entries are searched one by one. */
const SMALL = 16;

/**
 * Entering every key again is most of what an insertion costs, so a table grows fourfold. That would waste too much
 * memory where it is huge, or so small that a program may have a great many.
 */
function growsEagerly(size: number): boolean {
  return size >= 64 && size < 16_384;
}

/** A typed array is half the size, but takes as long to allocate as entering a few dozen keys. */
const MAX_PLAIN_BINS = 4096;
type Bins = number[] | Int32Array;

const SHARES_KEYS = 1;
/** The keys, and the codes and bins, which a deletion leaves as they are. */
const SHARES_LAYOUT = 3;
const BY_IDENTITY = 4;
const RUBY2_KEYWORDS = 8;
const DEFAULT_IS_PROC = 16;
/** Running iterations are counted in the remaining bits. */
const ITERATION = 32;

/** Never written to. It once held a nil, so that V8 stores it as it does any other list of keys. */
const matchesAny = (): boolean => true;
const NOTHING: Value[] = [null].slice(1);

/**
 * An ordered table.
 *
 * Entry `i` is `keyList[i]`, `valueList[i]` and `codes[i]`, up to `end`. The lists grow here, and not by `push`, for
 * which V8 makes room for 17 at once. Entries are only appended, and deleting one leaves an
 * undefined key, so positions hold until a later insertion compacts them. Nothing is inserted during an iteration.
 *
 *   codes   null while every key is a Symbol or a safe Integer, whose code is cheaper to compute than to keep
 *   bins    null while the table is small; otherwise open addressing from a code to a position plus one, or zero.
 *           At most half of them are in use
 *
 * Those two and `keyList` are the layout, which copies and literals share until one of them adds or deletes a key.
 * This class compares only simple keys. src/vm/hash-keys.ts finds any key, calling `hash` and `eql?` if it must.
 */
export class RHash {
  size: number;
  /** The default value, or the default Proc. */
  fallback: Value = null;
  private keyList: (Value | undefined)[];
  /** Compiled code reads and writes it directly. */
  valueList: Value[];
  private codes: number[] | null = null;
  private bins: Bins | null = null;
  /** No entry comes before this position. */
  private first: number = 0;
  private end: number;
  private flags: number = SHARES_LAYOUT;

  constructor(shape: Shape = shapes.hash, keys: readonly Value[] = NOTHING, values: Value[] = NOTHING) {
    this.shape = shape;
    this.size = this.end = keys.length;
    this.keyList = keys as Value[];
    this.valueList = values;
    if (keys.length > SMALL) this.rebuild();
  }

  /** Set on the Hash in which a `ruby2_keywords` method collected its keywords. */
  get isRuby2Keywords(): boolean {
    return (this.flags & RUBY2_KEYWORDS) !== 0;
  }

  set isRuby2Keywords(on: boolean) {
    this.setFlag(RUBY2_KEYWORDS, on);
  }

  get byIdentity(): boolean {
    return (this.flags & BY_IDENTITY) !== 0;
  }

  /** Set it only while the table is empty. */
  set byIdentity(on: boolean) {
    this.setFlag(BY_IDENTITY, on);
  }

  get hasDefaultProc(): boolean {
    return (this.flags & DEFAULT_IS_PROC) !== 0;
  }

  setDefault(fallback: Value, isProc: boolean): void {
    this.fallback = fallback;
    this.setFlag(DEFAULT_IS_PROC, isProc);
  }

  get isIterating(): boolean {
    return this.flags >= ITERATION;
  }

  beginIteration(): void {
    this.flags += ITERATION;
  }

  endIteration(): void {
    this.flags -= ITERATION;
    this.shrinkIfSparse();
  }

  /** The first position at or after `position` that has an entry, or -1. */
  next(position: number): number {
    const keys = this.keyList;
    for (let at = position < this.first ? this.first : position; at < this.end; at++) {
      if (keys[at] !== undefined) return at;
    }
    return -1;
  }

  holds(position: number): boolean {
    return position < this.end && this.keyList[position] !== undefined;
  }

  keyAt(position: number): Value {
    return this.keyList[position]!;
  }

  valueAt(position: number): Value {
    return this.valueList[position];
  }

  codeAt(position: number): number {
    return this.codes === null ? plainCode(this.keyAt(position) as number | RSymbol) : this.codes[position];
  }

  setValueAt(position: number, value: Value): void {
    this.valueList[position] = value;
  }

  keys(): Value[] {
    return this.present(this.keyList as Value[]);
  }

  values(): Value[] {
    return this.present(this.valueList);
  }

  private present(list: Value[]): Value[] {
    const { keyList, first, size } = this;
    const kept = list.slice(first, first + size);
    if (this.end === first + size) return kept;
    for (let at = first, index = 0; index < size; at++) if (keyList[at] !== undefined) kept[index++] = list[at];
    return kept;
  }

  entries(): [Value, Value][] {
    const entries: [Value, Value][] = [];
    for (let at = this.next(0); at >= 0; at = this.next(at + 1)) entries.push([this.keyAt(at), this.valueList[at]]);
    return entries;
  }

  /** Each key followed by its value. */
  keysAndValues(): Value[] {
    const flat: Value[] = [];
    for (let at = this.next(0); at >= 0; at = this.next(at + 1)) flat.push(this.keyAt(at), this.valueList[at]);
    return flat;
  }

  /** Undefined for a key that is not simple: one other than a number, a Symbol, a plain String, nil, true or false. */
  find(key: Value): Slot | undefined {
    if (typeof key === "number") return this.findFixnum(key);
    // One check of the hidden class, where each `instanceof` that fails walks all the prototypes.
    const kind = key?.constructor;
    if (kind === RString) return this.findString(key as RString);
    return kind === RSymbol ? this.findSymbol(key as RSymbol) : this.findOther(key);
  }

  private findOther(key: Value): Slot | undefined {
    if (this.byIdentity) return this.search(key, identityCode(key), isIdentical);
    return key instanceof RBasic ? undefined : this.search(key, identityCode(key), isSameImmediate);
  }

  // The hottest kinds of key have a loop each, so that V8 sees one type at each comparison.

  findSymbol(key: RSymbol): Slot {
    const { keyList, bins } = this;
    if (bins === null) {
      for (let at = 0; at < this.end; at++) if (keyList[at] === key) return at;
      return absentSlot(symbolCode(key));
    }
    const code = symbolCode(key);
    for (let mask = bins.length - 1, bin = code & mask; bins[bin] > 0; bin = (bin + 1) & mask) {
      if (keyList[bins[bin] - 1] === key) return bins[bin] - 1;
    }
    return absentSlot(code);
  }

  findFixnum(key: number): Slot {
    const { keyList, bins } = this;
    if (bins === null) {
      for (let at = 0; at < this.end; at++) {
        const other = keyList[at];
        if (typeof other === "number" && other === key) return at;
      }
      return absentSlot(fixnumCode(key));
    }
    const code = fixnumCode(key);
    for (let mask = bins.length - 1, bin = code & mask; bins[bin] > 0; bin = (bin + 1) & mask) {
      const other = keyList[bins[bin] - 1];
      if (typeof other === "number" && other === key) return bins[bin] - 1;
    }
    return absentSlot(code);
  }

  findString(key: RString): Slot | undefined {
    if ((this.flags & BY_IDENTITY) !== 0 || key.shape.klass !== classes.String) return this.findOther(key);
    const { keyList, codes, bins } = this;
    const code = stringCode(key);
    if (codes === null) return absentSlot(code);
    if (bins === null) {
      for (let at = 0; at < this.end; at++) if (codes[at] === code && isSameString(key, keyList[at])) return at;
      return absentSlot(code);
    }
    for (let mask = bins.length - 1, bin = code & mask; bins[bin] > 0; bin = (bin + 1) & mask) {
      const at = bins[bin] - 1;
      if (codes[at] === code && isSameString(key, keyList[at])) return at;
    }
    return absentSlot(code);
  }

  /** For an Array of safe Integers with the builtin `eql?`, such as a position on a grid. */
  findNumbers(numbers: readonly number[], code: number): Slot {
    const { keyList, codes, bins } = this;
    if (codes === null) return absentSlot(code);
    if (bins === null) {
      for (let at = 0; at < this.end; at++) if (codes[at] === code && isSameNumbers(numbers, keyList[at])) return at;
      return absentSlot(code);
    }
    for (let mask = bins.length - 1, bin = code & mask; bins[bin] > 0; bin = (bin + 1) & mask) {
      const at = bins[bin] - 1;
      if (codes[at] === code && isSameNumbers(numbers, keyList[at])) return at;
    }
    return absentSlot(code);
  }

  /** Offers `matches` each key with that code, until it says true or gives up with undefined. */
  search<K extends Value, M extends boolean | undefined>(
    key: K,
    code: number,
    matches: (key: K, stored: Value) => M,
  ): Slot | Extract<M, undefined> {
    const { keyList, codes, bins } = this;
    const mask = bins === null ? 0 : bins.length - 1;
    for (let step = 0; ; step++) {
      const at = bins === null ? step : bins[(code + step) & mask] - 1;
      if (at < 0 || at >= this.end) return absentSlot(code);
      if (codes !== null && codes[at] !== code) continue;
      const stored = keyList[at];
      if (stored === undefined || (codes === null && plainCode(stored as number | RSymbol) !== code)) continue;
      const verdict = matches(key, stored);
      if (verdict !== false) return verdict ? at : (undefined as Extract<M, undefined>);
    }
  }

  /** The position of the first key that a search for this code would try, or a negative Slot. */
  firstWithCode(code: number): Slot {
    return this.search(null, code, matchesAny);
  }

  keysWithCode(code: number): readonly Value[] {
    let found = NOTHING;
    this.search(null, code, (_, stored) => {
      found = found === NOTHING ? [stored] : [...found, stored];
      return false;
    });
    return found;
  }

  /** Stores where a search has just said. A new String key is copied and frozen. */
  put(slot: Slot, key: Value, value: Value): void {
    if (slot >= 0) this.valueList[slot] = value;
    else this.append(key instanceof RString ? this.stableKey(key) : key, value, -1 - slot);
  }

  /** The same for compiled code, which cannot raise. False, with nothing done, where `put` would. */
  tryPut(slot: Slot, key: Value, value: Value): boolean {
    if (slot < 0 && this.flags >= ITERATION) return false;
    this.put(slot, key, value);
    return true;
  }

  private stableKey(key: RString): RString {
    const { frozen, klass } = key.shape;
    const isKept = frozen || this.byIdentity || (klass !== classes.String && realClassOf(key) !== classes.String);
    return isKept ? key : key.copy(shapes.string.asFrozen());
  }

  /** Adds a key that is known to be absent. */
  append(key: Value, value: Value, code: number): void {
    if (this.isIterating) throw runtimeError("can't add a new key into hash during iteration");
    if (this.end === this.valueList.length || (this.flags & SHARES_LAYOUT) !== 0) this.makeRoom();
    if (this.codes === null && typeof key !== "number" && !(key instanceof RSymbol)) this.codes = this.allCodes();
    const position = this.end++;
    this.keyList[position] = key;
    this.valueList[position] = value;
    if (this.codes !== null) this.codes[position] = code;
    if (this.bins !== null) this.enterInBins(this.bins, position, code);
    this.size++;
  }

  deleteAt(position: number): void {
    if ((this.flags & SHARES_KEYS) !== 0) {
      this.keyList = this.keyList.slice();
      this.flags &= ~SHARES_KEYS;
    }
    const keys = this.keyList;
    keys[position] = undefined;
    this.valueList[position] = null;
    this.size--;
    while (this.first < this.end && keys[this.first] === undefined) this.first++;
    this.shrinkIfSparse();
  }

  /** Marks an entry for `sweep`. No program may see the table in between. */
  refuse(position: number): void {
    (this.valueList as (Value | undefined)[])[position] = undefined;
  }

  /** Drops the entries that were refused, and keeps the rest in lists that are no longer than they need be. */
  sweep(): void {
    const { keyList, valueList, codes, end } = this;
    let size = 0;
    for (let at = this.first; at < end; at++) if (keyList[at] !== undefined && valueList[at] !== undefined) size++;
    if (size === this.size) return;
    this.clear();
    if (size === 0) return;
    const keys = (this.keyList = nilList(roomFor(size)));
    const values = (this.valueList = nilList(keys.length));
    const keptCodes = (this.codes = codes && (nilList(keys.length) as number[]));
    for (let at = 0, kept = 0; kept < size; at++) {
      const key = keyList[at];
      if (key === undefined || valueList[at] === undefined) continue;
      keys[kept] = key;
      if (keptCodes !== null) keptCodes[kept] = codes![at];
      values[kept++] = valueList[at];
    }
    this.size = this.end = size;
    this.flags &= ~SHARES_LAYOUT;
    if (size > SMALL) this.bins = this.newBins(size);
  }

  /** Walking or copying a table costs as much as its positions, so they must not far outnumber its entries. */
  private shrinkIfSparse(): void {
    if (this.end > 8 * this.size + 64 && !this.isIterating) this.rebuild();
  }

  // `get`, `set` and `delete` take simple keys only, and check nothing for being frozen.

  get(key: Value): Value | undefined {
    const slot = this.find(key)!;
    return slot < 0 ? undefined : this.valueList[slot];
  }

  set(key: Value, value: Value): void {
    this.put(this.find(key)!, key, value);
  }

  delete(key: Value): void {
    const slot = this.find(key)!;
    if (slot >= 0) this.deleteAt(slot);
  }

  getSymbol(key: RSymbol): Value | undefined {
    const slot = this.findSymbol(key);
    return slot < 0 ? undefined : this.valueList[slot];
  }

  setSymbol(key: RSymbol, value: Value): void {
    this.put(this.findSymbol(key), key, value);
  }

  deleteSymbol(key: RSymbol): void {
    this.delete(key);
  }

  clear(): void {
    this.keyList = this.valueList = NOTHING;
    this.codes = this.bins = null;
    this.size = this.first = this.end = 0;
    this.flags |= SHARES_LAYOUT;
  }

  /** Takes the entries of another table, and its way of comparing keys. */
  replaceEntries(other: RHash): void {
    const { end, valueList } = other;
    this.valueList = end > 0 && end <= 8 ? resizedList(valueList, end, roomFor(end)) : valueList.slice(0, end);
    this.keyList = other.keyList;
    this.codes = other.codes;
    this.bins = other.bins;
    this.size = other.size;
    this.first = other.first;
    this.end = end;
    this.flags = (this.flags & ~BY_IDENTITY) | (other.flags & BY_IDENTITY) | SHARES_LAYOUT;
    other.flags |= SHARES_LAYOUT;
  }

  /** A plain, unfrozen Hash with the same entries and no default. */
  copy(shape: Shape = shapes.hash): RHash {
    const copy = new RHash(shape);
    copy.replaceEntries(this);
    return copy;
  }

  /** A plain Hash that shares the keys of this one, which has no gaps, and keeps `values` as its own. */
  withValues(values: Value[]): RHash {
    const hash = new RHash();
    hash.keyList = this.keyList;
    hash.valueList = values;
    hash.codes = this.codes;
    hash.bins = this.bins;
    hash.size = hash.end = this.size;
    this.flags |= SHARES_LAYOUT;
    return hash;
  }

  private setFlag(flag: number, on: boolean): void {
    this.flags = on ? this.flags | flag : this.flags & ~flag;
  }

  private allCodes(): number[] {
    const codes = nilList(this.valueList.length) as number[];
    for (let at = 0; at < this.end; at++) if (this.holds(at)) codes[at] = this.codeAt(at);
    return codes;
  }

  private makeRoom(): void {
    if (this.end >= this.capacity) this.rebuild();
    const { end } = this;
    this.resize(Math.min(end < 8 ? roomFor(end + 1) : growsEagerly(end) ? 4 * end : 2 * end, this.capacity));
  }

  /** Gives the table a layout of its own, and lists of that length. */
  private resize(length: number): void {
    const { end, codes } = this;
    const isShared = (this.flags & SHARES_LAYOUT) !== 0;
    if (isShared || length !== this.valueList.length) {
      this.keyList = resizedList(this.keyList as Value[], end, length);
      this.codes = codes && (resizedList(codes, end, length) as number[]);
    }
    if (length !== this.valueList.length) this.valueList = resizedList(this.valueList, end, length);
    if (isShared) this.bins &&= this.bins.slice();
    this.flags &= ~SHARES_LAYOUT;
  }

  /** Makes room for `count` more entries, if they would not fit. */
  reserve(count: number): void {
    if (this.isIterating || this.end + count <= Math.max(this.valueList.length, 4)) return;
    if (this.end + count > this.capacity) this.rebuild(this.size + count);
    this.resize(roomFor(this.end + count));
  }

  /** How many positions the bins can serve. The lists are never longer. */
  private get capacity(): number {
    return this.bins === null ? SMALL : this.bins.length >> 1;
  }

  /** Closes the gaps and makes room for more entries, or for `expected` in all. */
  private rebuild(expected: number = 0): void {
    const size = this.size;
    this.bins = null;
    if (size < this.end) this.compact();
    if (size >= SMALL || expected > SMALL) this.bins = this.newBins(expected);
    if (this.valueList.length > this.capacity) this.resize(this.capacity);
  }

  private newBins(expected: number): Bins {
    const { keyList, codes, size } = this;
    const length = 1 << (32 - Math.clz32(expected > 0 ? 2 * expected : size * (growsEagerly(size) ? 4 : 3)));
    const bins = length > MAX_PLAIN_BINS ? new Int32Array(length) : filledList<number>(length, 0);
    for (let at = 0, mask = length - 1; at < size; at++) {
      let bin = (codes === null ? plainCode(keyList[at] as number | RSymbol) : codes[at]) & mask;
      while (bins[bin] > 0) bin = (bin + 1) & mask;
      bins[bin] = at + 1;
    }
    return bins;
  }

  private compact(): void {
    if ((this.flags & SHARES_LAYOUT) !== 0) this.resize(this.end);
    const { keyList, valueList, codes } = this;
    let kept = 0;
    for (let at = this.first; at < this.end; at++) {
      if (keyList[at] === undefined) continue;
      keyList[kept] = keyList[at];
      valueList[kept] = valueList[at];
      if (codes !== null) codes[kept] = codes[at];
      kept++;
    }
    for (let at = kept; at < this.end; at++) keyList[at] = valueList[at] = null;
    this.end = kept;
    this.first = 0;
  }

  /** Reusing a deleted entry's bin keeps a key that is deleted and added in turn from growing a chain. */
  private enterInBins(bins: Bins, position: number, code: number): void {
    const mask = bins.length - 1;
    let bin = code & mask;
    while (bins[bin] > 0 && this.keyList[bins[bin] - 1] !== undefined) bin = (bin + 1) & mask;
    bins[bin] = position + 1;
  }
}
export interface RHash extends RBasic {}
inheritFlatly(RHash, RBasic);

/** Short lists come in the two lengths that are cheapest to make. */
function roomFor(count: number): number {
  return count <= 4 ? 4 : Math.max(count, 8);
}

function plainCode(key: number | RSymbol): number {
  return typeof key === "number" ? fixnumCode(key) : symbolCode(key);
}

function isSameString(key: RString, stored: Value | undefined): boolean {
  if (stored === key) return true;
  return stored instanceof RString && key.bytes === stored.bytes && (key.sharesEncoding(stored) || key.equals(stored));
}

function isSameNumbers(numbers: readonly number[], stored: Value | undefined): boolean {
  if (!(stored instanceof RArray) || stored.elements.length !== numbers.length) return false;
  for (let index = 0; index < numbers.length; index++) {
    const other = stored.elements[index];
    if (typeof other !== "number" || other !== numbers[index]) return false;
  }
  return true;
}

function isSameImmediate(key: Value, stored: Value): boolean {
  return key === stored || (key instanceof RFloat && stored instanceof RFloat && key.value === stored.value);
}

/** The keys must be distinct. The Hash keeps `values`, and never changes `keys`. */
export function symbolHash(keys: readonly RSymbol[], values: Value[]): RHash {
  return new RHash(shapes.hash, keys, values);
}
