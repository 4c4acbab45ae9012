import { normalize } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";

// The draws below consume words exactly as CRuby's do, so a seed gives the same sequence.

/** Gives uniform unsigned 32-bit words. */
export interface WordSource {
  nextWord(): number;
}

export const STATE_WORDS = 624;
const MIDDLE = 397;

/** Least significant first. */
export function wordsOf(value: Integer): number[] {
  const digits = value.toString(16);
  return Array.from({ length: Math.ceil(digits.length / 8) }, (_, index) =>
    parseInt(digits.slice(Math.max(0, digits.length - 8 * index - 8), digits.length - 8 * index), 16),
  );
}

export function integerOfWords(words: Iterable<number>): Integer {
  return normalize(
    BigInt(
      `0x${Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0"))
        .reverse()
        .join("")}`,
    ),
  );
}

/** Matsumoto and Nishimura's MT19937. */
export class Twister implements WordSource {
  readonly state: Int32Array = new Int32Array(STATE_WORDS);
  position: number = STATE_WORDS;

  constructor(seed: Integer) {
    const key = wordsOf(seed < 0 ? -seed : seed);
    const state = this.state;
    const scrambled = (index: number, factor: number): number =>
      Math.imul(state[index] ^ (state[index] >>> 30), factor);
    state[0] = key.length > 1 ? 19650218 : key[0];
    for (let index = 1; index < STATE_WORDS; index++) state[index] = scrambled(index - 1, 1812433253) + index;
    if (key.length === 1) return;
    // CRuby takes a top word of one for a marker that keeps leading zeros.
    if (key.at(-1) === 1) key.pop();

    let index = 1;
    const stir = (factor: number, addend: number): void => {
      state[index] = (state[index] ^ scrambled(index - 1, factor)) + addend;
      if (++index < STATE_WORDS) return;
      state[0] = state[STATE_WORDS - 1];
      index = 1;
    };
    for (let turn = 0; turn < Math.max(STATE_WORDS, key.length); turn++) {
      stir(1664525, key[turn % key.length] + (turn % key.length));
    }
    for (let turn = 1; turn < STATE_WORDS; turn++) stir(1566083941, -index);
    state[0] = 0x80000000;
  }

  nextWord(): number {
    if (this.position >= STATE_WORDS) this.twist();
    let word = this.state[this.position++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  private twist(): void {
    const state = this.state;
    for (let index = 0; index < STATE_WORDS; index++) {
      const next = index + 1 < STATE_WORDS ? index + 1 : 0;
      const far = index + MIDDLE < STATE_WORDS ? index + MIDDLE : index + MIDDLE - STATE_WORDS;
      const joined = (state[index] & 0x80000000) | (state[next] & 0x7fffffff);
      state[index] = state[far] ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908b0df);
    }
    this.position = 0;
  }
}

/** In `0.0...1.0`. */
export function drawFraction(source: WordSource): number {
  return ((source.nextWord() >>> 5) * 67108864 + (source.nextWord() >>> 6)) / 9007199254740992;
}

/** In `0.0..1.0`. */
export function drawInclusiveFraction(source: WordSource): number {
  // The top 53 bits of a 64-bit draw times `2**53 + 1`: its own top 53, and a carry if adding it to its shifted self overflows.
  const high = source.nextWord();
  const low = source.nextWord();
  const carry = high + ((low << 21) >>> 0) > 0xffffffff ? 1 : 0;
  return (high * 2097152 + (low >>> 11) + carry) / 9007199254740992;
}

function drawWord(source: WordSource, limit: number): number {
  const mask = -1 >>> Math.clz32(limit);
  for (;;) {
    const word = (source.nextWord() & mask) >>> 0;
    if (word <= limit) return word;
  }
}

/** In `0..limit`. It draws from the top word down, and starts again as soon as it is over the limit. */
export function drawInteger(source: WordSource, limit: Integer): Integer {
  if (typeof limit === "number" && limit <= 0xffffffff) return limit === 0 ? 0 : drawWord(source, limit);
  return drawWideInteger(source, limit);
}

function drawWideInteger(source: WordSource, limit: Integer): Integer {
  const bounds = typeof limit === "number" ? [limit >>> 0, Math.floor(limit / 2 ** 32)] : wordsOf(limit);
  const top = bounds.length - 1;
  const words = bounds.slice();
  let atLimit = true;
  for (let index = top; index >= 0; index--) {
    words[index] = index === top ? drawWord(source, bounds[top]) : source.nextWord();
    if (atLimit && words[index] > bounds[index]) index = top + 1;
    else atLimit &&= words[index] === bounds[index];
  }
  return typeof limit === "number" ? words[1] * 2 ** 32 + words[0] : integerOfWords(words);
}

export function drawBytes(source: WordSource, count: number): string {
  const bytes = Buffer.allocUnsafe(Math.ceil(count / 4) * 4);
  for (let offset = 0; offset < count; offset += 4) bytes.writeUInt32LE(source.nextWord(), offset);
  return bytes.toString("latin1", 0, count);
}
