// Structures that several worker threads use at once. Each thread wraps the same buffer in an object of its own.

const LOCK_SPINS = 200;
const LOCK_NAP_MS = 0.05;

/** For sections so short that waiting rarely needs more than a few spins. */
function lock(cells: Int32Array, index: number): void {
  for (let spins = 0; Atomics.compareExchange(cells, index, 0, 1) !== 0; spins++) {
    if (spins > LOCK_SPINS) Atomics.wait(cells, index, 1, LOCK_NAP_MS);
  }
}

function unlock(cells: Int32Array, index: number): void {
  Atomics.store(cells, index, 0);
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
  private readonly bytes: Uint8Array<SharedArrayBuffer>;

  constructor(buffer: SharedArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
  }

  static allocate(): SharedArrayBuffer {
    return growable(MAX_FLAGS / 8);
  }

  /** A plain read is enough, since whatever makes a reader care has come through an atomic. */
  has(flag: number): boolean {
    return ((this.bytes[flag >>> 3] ?? 0) & (1 << (flag & 7))) !== 0;
  }

  /** Whether this call was the one that set it. */
  set(flag: number): boolean {
    const bit = 1 << (flag & 7);
    if (this.bytes[flag >>> 3] === undefined) ensureLength(this.bytes.buffer, (flag >>> 3) + 1);
    return (Atomics.or(this.bytes, flag >>> 3, bit) & bit) === 0;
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
  private read: number = 0;

  constructor(buffer: SharedArrayBuffer) {
    this.buffer = buffer;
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
    lock(this.cells, LOG_LOCK);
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
      unlock(this.cells, LOG_LOCK);
    }
  }
}

/** Numbers, and text whose units are all below 256. */
export interface Packet {
  readonly words: number[];
  readonly text: string;
}

/** A packet on its way into a ring: `head`, then `body` from `bodyStart` on, and the text. */
export class OutgoingPacket {
  wordsSent: number = 0;
  textSent: number = 0;

  constructor(
    readonly head: readonly number[],
    readonly body: readonly number[],
    readonly bodyStart: number,
    readonly text: string,
  ) {}
}

// The writers' cells and the reader's are on separate cache lines.
const WRITE_LOCK = 0;
const WRITTEN = 1;
const CONSUMED = 32;
const ASLEEP = 64;
const CONTROL_BYTES = 512;
const RING_WORDS = 1 << 17;
const MAX_CHUNK_WORDS = 1 << 12;
const MAX_CHUNK_TEXT = 1 << 15;
const CHUNK_HEADER_WORDS = 2;
/** In place of a sender: the rest of the ring is unused, and the next chunk is at its start. */
const WRAP = -1;
/** Below this, a loop copies text faster than a call into Node. */
const SHORT_TEXT = 24;

/**
 * One thread's incoming packets, from any number of writers, in the order that they were completed.
 *
 * A packet is one or more chunks: four 32-bit numbers (sender, words, text length, whether it is the last), the words
 * as doubles, and the text padded to a whole word. WRITTEN and CONSUMED count words and wrap around.
 */
export class Ring {
  private readonly cells: Int32Array;
  private readonly words: Float64Array;
  private readonly halves: Int32Array;
  private readonly bytes: Buffer;
  /** Slicing this is cheaper than growing a new array. */
  private readonly scratch: number[] = [0.5];
  /** By sender. */
  private readonly unfinished: (Packet | undefined)[] = [];

  constructor(buffer: SharedArrayBuffer) {
    this.cells = new Int32Array(buffer, 0, CONTROL_BYTES / 4);
    this.words = new Float64Array(buffer, CONTROL_BYTES);
    this.halves = new Int32Array(buffer, CONTROL_BYTES);
    this.bytes = Buffer.from(buffer, CONTROL_BYTES);
  }

  static allocate(): SharedArrayBuffer {
    return new SharedArrayBuffer(CONTROL_BYTES + RING_WORDS * 8);
  }

  get isEmpty(): boolean {
    return Atomics.load(this.cells, WRITTEN) === this.cells[CONSUMED];
  }

  /** Writes as much of the packet as there is room for, and says whether that was all. */
  write(sender: number, packet: OutgoingPacket): boolean {
    const wordTotal = packet.head.length + packet.body.length - packet.bodyStart;
    for (;;) {
      const wordCount = Math.min(wordTotal - packet.wordsSent, MAX_CHUNK_WORDS);
      const textCount = Math.min(packet.text.length - packet.textSent, MAX_CHUNK_TEXT);
      const isLast = packet.wordsSent + wordCount === wordTotal && packet.textSent + textCount === packet.text.length;
      if (!this.writeChunk(sender, packet, wordCount, textCount, isLast)) return false;
      if (isLast) return true;
    }
  }

  /** Reads the packets that were there when it began. */
  drain(receive: (sender: number, packet: Packet) => void): void {
    const { cells, halves, words, scratch } = this;
    for (const end = Atomics.load(cells, WRITTEN); cells[CONSUMED] !== end;) {
      const at = cells[CONSUMED] & (RING_WORDS - 1);
      const sender = halves[2 * at];
      if (sender === WRAP) {
        Atomics.store(cells, CONSUMED, cells[CONSUMED] + RING_WORDS - at);
        continue;
      }
      const wordCount = halves[2 * at + 1];
      const textCount = halves[2 * at + 2];
      const isLast = halves[2 * at + 3] !== 0;
      const textAt = at + CHUNK_HEADER_WORDS + wordCount;
      const earlier = this.unfinished[sender];
      for (let index = 0; index < wordCount; index++) scratch[index] = words[at + CHUNK_HEADER_WORDS + index];
      const read = earlier?.words ?? scratch.slice(0, wordCount);
      if (earlier !== undefined) for (let index = 0; index < wordCount; index++) read.push(scratch[index]);
      const text = textCount === 0 ? "" : this.bytes.toString("latin1", textAt * 8, textAt * 8 + textCount);
      Atomics.store(cells, CONSUMED, cells[CONSUMED] + chunkWords(wordCount, textCount));
      const packet = { words: read, text: earlier === undefined ? text : earlier.text + text };
      this.unfinished[sender] = isLast ? undefined : packet;
      if (isLast) receive(sender, packet);
    }
  }

  /** Blocks the thread until something is written, or for at most that long. */
  wait(milliseconds: number): void {
    Atomics.store(this.cells, ASLEEP, 1);
    if (this.isEmpty) Atomics.wait(this.cells, ASLEEP, 1, milliseconds);
  }

  /** Settles at some point after the next write. It does not keep the event loop alive. */
  async written(): Promise<void> {
    Atomics.store(this.cells, ASLEEP, 1);
    if (this.isEmpty) await Atomics.waitAsync(this.cells, ASLEEP, 1).value;
  }

  private writeChunk(
    sender: number,
    packet: OutgoingPacket,
    wordCount: number,
    textCount: number,
    isLast: boolean,
  ): boolean {
    const { cells, halves } = this;
    const size = chunkWords(wordCount, textCount);
    lock(cells, WRITE_LOCK);
    const written = cells[WRITTEN];
    const position = written & (RING_WORDS - 1);
    const skipped = position + size > RING_WORDS ? RING_WORDS - position : 0;
    const fits = ((written - Atomics.load(cells, CONSUMED)) | 0) + skipped + size <= RING_WORDS;
    if (fits) {
      const at = skipped === 0 ? position : 0;
      halves[2 * position] = WRAP;
      halves[2 * at] = sender;
      halves[2 * at + 1] = wordCount;
      halves[2 * at + 2] = textCount;
      halves[2 * at + 3] = Number(isLast);
      this.copy(packet, at + CHUNK_HEADER_WORDS, wordCount, textCount);
      Atomics.store(cells, WRITTEN, written + skipped + size);
    }
    unlock(cells, WRITE_LOCK);
    if (Atomics.load(cells, ASLEEP) === 1 && Atomics.exchange(cells, ASLEEP, 0) === 1) Atomics.notify(cells, ASLEEP);
    return fits;
  }

  private copy(packet: OutgoingPacket, at: number, wordCount: number, textCount: number): void {
    const { words, bytes } = this;
    const { head, body, text, textSent } = packet;
    const end = at + wordCount;
    let next = packet.wordsSent;
    while (at < end && next < head.length) words[at++] = head[next++];
    for (next += packet.bodyStart - head.length; at < end;) words[at++] = body[next++];
    if (textCount > SHORT_TEXT) bytes.write(text.slice(textSent, textSent + textCount), end * 8, "latin1");
    else for (let index = 0; index < textCount; index++) bytes[end * 8 + index] = text.charCodeAt(textSent + index);
    packet.wordsSent += wordCount;
    packet.textSent += textCount;
  }
}

function chunkWords(wordCount: number, textCount: number): number {
  return CHUNK_HEADER_WORDS + wordCount + ((textCount + 7) >> 3);
}
