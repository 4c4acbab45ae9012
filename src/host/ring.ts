import { lock, unlock } from "./shared-memory.ts";

const SLAB_WORDS = 1024;

let slab = new Int32Array(0);
let slabUsed = 0;

/** The words from `start` up to `end`, and text whose units are all below 256. */
export class Packet {
  readonly words: Int32Array;
  readonly start: number;
  readonly end: number;
  text: string;

  /** Small packets share their storage, since a typed array costs more to allocate than a message does to send. */
  constructor(length: number, text: string) {
    const isSmall = length <= SLAB_WORDS / 4;
    if (isSmall && slabUsed + length > slab.length) {
      slab = new Int32Array(SLAB_WORDS);
      slabUsed = 0;
    }
    this.words = isSmall ? slab : new Int32Array(length);
    this.start = isSmall ? slabUsed : 0;
    this.end = this.start + length;
    this.text = text;
    if (isSmall) slabUsed += length;
  }
}

export type PacketView = Readonly<Packet>;

/** Up to this length, a loop copies text faster than a call into Node. */
const SHORT_TEXT = 24;

/** Up to this many, a loop copies words faster than `set`, which needs a view of them. */
const FEW_WORDS = 40;

export function copyWords(from: Int32Array, start: number, count: number, to: Int32Array, at: number): void {
  if (count > FEW_WORDS) to.set(from.subarray(start, start + count), at);
  else for (let index = 0; index < count; index++) to[at + index] = from[start + index];
}

/** A packet on its way into a ring: the words of `head`, and then the words and text of `body`. */
export class OutgoingPacket {
  readonly head: PacketView;
  readonly body: PacketView;
  readonly wordTotal: number;
  wordsSent: number = 0;
  textSent: number = 0;

  constructor(head: PacketView, body: PacketView) {
    this.head = head;
    this.body = body;
    this.wordTotal = head.end - head.start + body.end - body.start;
  }
}

/** Each cache line of these is written by one side, and the reader spins on one that holds nothing else. */
const enum Control {
  WriteLock = 0,
  Written = 32,
  Consumed = 64,
  Asleep = 96,
  Size = 128,
}

const enum Header {
  Sender,
  WordCount,
  TextCount,
  /** Of the whole packet. */
  WordTotal,
  TextTotal,
  Size,
}

const RING_WORDS = 1 << 17;
const RING_BYTES = 4 * (Control.Size + RING_WORDS);
const MAX_CHUNK_WORDS = 1 << 13;
const MAX_CHUNK_TEXT = 1 << 16;
/** At the start of the ring a writer looks at Consumed anyway, so that V8 has seen that happen. */
const FIRST_WORDS = 1 << 10;
/** In place of a sender: the rest of the ring is unused, and the next chunk is at its start. */
const WRAP = -1;

/**
 * One thread's incoming packets, from any number of writers, in the order that they were completed.
 *
 * A packet is one or more chunks: a Header, the words, and the text padded to a whole word. Written and Consumed count
 * words and wrap around.
 */
export class Ring {
  private readonly cells: Int32Array;
  private readonly words: Int32Array;
  private readonly bytes: Buffer;
  /** As this writer last saw it. Looking again would take the cache line from the reader. */
  private consumed: number;
  /** By sender. */
  private readonly unfinished: ({ readonly packet: Packet; readonly filled: number } | undefined)[] = [];

  constructor(buffer: SharedArrayBuffer, index: number) {
    const start = index * RING_BYTES + 4 * Control.Size;
    this.cells = new Int32Array(buffer, index * RING_BYTES, Control.Size);
    this.words = new Int32Array(buffer, start, RING_WORDS);
    this.bytes = Buffer.from(buffer, start, 4 * RING_WORDS);
    this.consumed = Atomics.load(this.cells, Control.Consumed);
  }

  /** A ring takes memory only once it is used. */
  static allocate(count: number): SharedArrayBuffer {
    return new SharedArrayBuffer(count * RING_BYTES);
  }

  get isEmpty(): boolean {
    return Atomics.load(this.cells, Control.Written) === this.cells[Control.Consumed];
  }

  /** Writes as much of the packet as there is room for, and says whether that was all. */
  write(sender: number, packet: OutgoingPacket): boolean {
    const textTotal = packet.body.text.length;
    do {
      const wordCount = Math.min(packet.wordTotal - packet.wordsSent, MAX_CHUNK_WORDS);
      const textCount = Math.min(textTotal - packet.textSent, MAX_CHUNK_TEXT);
      if (!this.writeChunk(sender, packet, wordCount, textCount)) return false;
    } while (packet.wordsSent < packet.wordTotal || packet.textSent < textTotal);
    return true;
  }

  /** Reads the packets that were there when it began. */
  drain(receive: (sender: number, packet: Packet) => void): void {
    const { cells, words } = this;
    for (const end = Atomics.load(cells, Control.Written); cells[Control.Consumed] !== end;) {
      const consumed = cells[Control.Consumed];
      const at = consumed & (RING_WORDS - 1);
      const sender = words[at + Header.Sender];
      // Here and in `writeChunk` the rare case has no code of its own, which would make V8 compile every caller again.
      const toEnd = RING_WORDS - at;
      const packet = sender === WRAP ? null : this.readChunk(sender, at);
      const size = sender === WRAP ? toEnd : chunkWords(words[at + Header.WordCount], words[at + Header.TextCount]);
      Atomics.store(cells, Control.Consumed, consumed + size);
      if (packet !== null) receive(sender, packet);
    }
  }

  /** Blocks the thread until something is written, or for at most that long. */
  wait(milliseconds: number): void {
    Atomics.store(this.cells, Control.Asleep, 1);
    if (this.isEmpty) Atomics.wait(this.cells, Control.Asleep, 1, milliseconds);
  }

  /** Settles at some point after the next write. It does not keep the event loop alive. */
  async written(): Promise<void> {
    Atomics.store(this.cells, Control.Asleep, 1);
    if (this.isEmpty) await Atomics.waitAsync(this.cells, Control.Asleep, 1).value;
  }

  breakLockOf(sender: number): void {
    unlock(this.cells, Control.WriteLock, sender);
  }

  /** Null if the packet has more chunks to come. */
  private readChunk(sender: number, at: number): Packet | null {
    const words = this.words;
    const wordCount = words[at + Header.WordCount];
    const textCount = words[at + Header.TextCount];
    const earlier = this.unfinished[sender];
    const packet = earlier?.packet ?? new Packet(words[at + Header.WordTotal], "");
    const filled = earlier?.filled ?? packet.start;
    copyWords(words, at + Header.Size, wordCount, packet.words, filled);
    const textAt = 4 * (at + Header.Size + wordCount);
    if (textCount > 0) packet.text += this.bytes.toString("latin1", textAt, textAt + textCount);
    const isWhole = filled + wordCount === packet.end && packet.text.length === words[at + Header.TextTotal];
    this.unfinished[sender] = isWhole ? undefined : { packet, filled: filled + wordCount };
    return isWhole ? packet : null;
  }

  private writeChunk(sender: number, packet: OutgoingPacket, wordCount: number, textCount: number): boolean {
    const { cells, words } = this;
    const size = chunkWords(wordCount, textCount);
    lock(cells, Control.WriteLock, sender);
    const written = cells[Control.Written];
    const position = written & (RING_WORDS - 1);
    const toEnd = RING_WORDS - position;
    const skipped = size > toEnd ? toEnd : 0;
    const end = written + skipped + size;
    if (position < FIRST_WORDS || (end - this.consumed) >>> 0 > RING_WORDS)
      this.consumed = Atomics.load(cells, Control.Consumed);
    const fits = (end - this.consumed) >>> 0 <= RING_WORDS;
    if (fits) {
      const at = skipped === 0 ? position : 0;
      words[position] = WRAP;
      words[at + Header.Sender] = sender;
      words[at + Header.WordCount] = wordCount;
      words[at + Header.TextCount] = textCount;
      words[at + Header.WordTotal] = packet.wordTotal;
      words[at + Header.TextTotal] = packet.body.text.length;
      this.copy(packet, at + Header.Size, wordCount, textCount);
      Atomics.store(cells, Control.Written, end);
    }
    unlock(cells, Control.WriteLock, sender);
    if (Atomics.load(cells, Control.Asleep) === 1 && Atomics.exchange(cells, Control.Asleep, 0) === 1) {
      Atomics.notify(cells, Control.Asleep);
    }
    return fits;
  }

  private copy(packet: OutgoingPacket, at: number, wordCount: number, textCount: number): void {
    const { words, bytes } = this;
    const { head, body, wordsSent, textSent } = packet;
    const headLeft = head.end - head.start - wordsSent;
    const fromHead = Math.max(Math.min(headLeft, wordCount), 0);
    copyWords(head.words, head.start + wordsSent, fromHead, words, at);
    copyWords(body.words, body.start + Math.max(-headLeft, 0), wordCount - fromHead, words, at + fromHead);
    const textAt = 4 * (at + wordCount);
    if (textCount > SHORT_TEXT) bytes.write(body.text.slice(textSent, textSent + textCount), textAt, "latin1");
    else for (let index = 0; index < textCount; index++) bytes[textAt + index] = body.text.charCodeAt(textSent + index);
    packet.wordsSent += wordCount;
    packet.textSent += textCount;
  }
}

function chunkWords(wordCount: number, textCount: number): number {
  return Header.Size + wordCount + ((textCount + 3) >> 2);
}
