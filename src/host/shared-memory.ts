// Structures that several worker threads use at once. Each thread wraps the same buffer in an object of its own.

const LOCK_SPINS = 200;
const LOCK_NAP_MS = 0.05;

/**
 * For sections so short that waiting rarely needs more than a few spins. The cell names its holder, and a section
 * publishes its work with its last store, so that the lock of a thread that has died can be broken.
 */
export function lock(cells: Int32Array, index: number, thread: number): void {
  for (let spins = 0; ; spins++) {
    const holder = Atomics.compareExchange(cells, index, 0, thread + 1);
    if (holder === 0) return;
    if (spins > LOCK_SPINS) Atomics.wait(cells, index, holder, LOCK_NAP_MS);
  }
}

/** Does nothing unless that thread holds the lock. */
export function unlock(cells: Int32Array, index: number, thread: number): void {
  Atomics.compareExchange(cells, index, thread + 1, 0);
}

/** Address space is reserved for `limit` bytes, and memory is used only as it grows. */
function growable(limit: number): SharedArrayBuffer {
  return new SharedArrayBuffer(4096, { maxByteLength: limit });
}

function ensureLength(buffer: SharedArrayBuffer, length: number): void {
  while (buffer.byteLength < length) {
    try {
      buffer.grow(Math.min(Math.max(length, buffer.byteLength) * 2, buffer.maxByteLength));
    } catch (refusal) {
      // Another thread may have grown it further meanwhile.
      if (buffer.byteLength < length) throw refusal;
    }
  }
}

export const MAX_FLAGS = 2 ** 32;

/** Bits that are only ever set. */
export class SharedFlags {
  /** Of a fixed length, since V8 calls into its runtime for each use of a view that follows its buffer. */
  private bytes: Uint8Array<SharedArrayBuffer>;

  constructor(buffer: SharedArrayBuffer) {
    this.bytes = new Uint8Array(buffer, 0, buffer.byteLength);
  }

  static allocate(): SharedArrayBuffer {
    return growable(MAX_FLAGS / 8);
  }

  /** A plain read is enough, since whatever makes a reader care has come through an atomic. */
  has(flag: number): boolean {
    return (this.reaching(flag)[flag >>> 3] & (1 << (flag & 7))) !== 0;
  }

  /** Whether this call was the one that set it. */
  set(flag: number): boolean {
    const bit = 1 << (flag & 7);
    return (Atomics.or(this.reaching(flag), flag >>> 3, bit) & bit) === 0;
  }

  private reaching(flag: number): Uint8Array {
    if (flag >>> 3 < this.bytes.length) return this.bytes;
    const buffer = this.bytes.buffer;
    ensureLength(buffer, (flag >>> 3) + 1);
    return (this.bytes = new Uint8Array(buffer, 0, buffer.byteLength));
  }
}

export const MAX_LOG_BYTES = 2 ** 30;
const LOG_LOCK = 0;
const LOG_END = 1;
const LOG_START = 8;

/** Texts that any thread appends and every thread reads, all in one order. */
export class SharedLog {
  private readonly buffer: SharedArrayBuffer;
  private readonly cells: Int32Array;
  private readonly thread: number;
  private read: number = 0;

  constructor(buffer: SharedArrayBuffer, thread: number) {
    this.buffer = buffer;
    this.thread = thread;
    this.cells = new Int32Array(buffer, 0, 2);
  }

  static allocate(): SharedArrayBuffer {
    return growable(MAX_LOG_BYTES);
  }

  get hasUnread(): boolean {
    return this.read < Atomics.load(this.cells, LOG_END);
  }

  next(): string {
    const start = LOG_START + this.read;
    const length = new DataView(this.buffer).getUint32(start);
    this.read += 4 + length;
    return new TextDecoder().decode(new Uint8Array(this.buffer, start + 4, length).slice());
  }

  /** Appends what `compose` gives, which runs under the lock and must first read all there is. False if it is full. */
  append(compose: () => string): boolean {
    lock(this.cells, LOG_LOCK, this.thread);
    try {
      const bytes = new TextEncoder().encode(compose());
      const start = LOG_START + this.read;
      if (start + 4 + bytes.length > MAX_LOG_BYTES) return false;
      ensureLength(this.buffer, start + 4 + bytes.length);
      new DataView(this.buffer).setUint32(start, bytes.length);
      new Uint8Array(this.buffer, start + 4, bytes.length).set(bytes);
      Atomics.store(this.cells, LOG_END, (this.read += 4 + bytes.length));
      return true;
    } finally {
      unlock(this.cells, LOG_LOCK, this.thread);
    }
  }

  breakLockOf(thread: number): void {
    unlock(this.cells, LOG_LOCK, thread);
  }
}
