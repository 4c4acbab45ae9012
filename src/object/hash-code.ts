import { BULK, foldWords } from "../encoding/bulk.ts";
import { byteOf, sizeOf } from "../encoding/text.ts";
import { serialOf } from "./describe.ts";
import { RFloat } from "./float.ts";
import { highWord, lowWord } from "./integer.ts";
import type { RString } from "./string.ts";
import { RSymbol } from "./symbol.ts";
import type { Value } from "./value.ts";

// Hash codes have 30 bits, so that V8 never boxes one. The builtin `hash` methods give these same numbers.

export const CODE_MASK = 0x3fffffff;

/** Folds 32 more bits into a code. The order of folding matters. */
export function mixCode(code: number, bits: number): number {
  const mixed = Math.imul(Math.imul(code, 0x2c1b3c6d) ^ bits, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) & CODE_MASK;
}

export function fixnumCode(value: number): number {
  return (value | 0) === value ? mixCode(1, value) : mixCode(mixCode(2, (value / 2 ** 32) | 0), value | 0);
}

function bignumCode(value: bigint): number {
  const isWord = BigInt.asUintN(64, value) === value;
  return isWord ? mixCode(mixCode(3, highWord(value)), lowWord(value)) : bytesCode(value.toString(32));
}

export function symbolCode(symbol: RSymbol): number {
  return symbol.code;
}

function mixWord(code: number, word: number): number {
  const mixed = Math.imul(code ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** In four lanes, whose multiplications need not wait for each other. */
function mixWords(words: Int32Array, count: number, code: number): number {
  let second = 1;
  let third = 2;
  let fourth = 3;
  let index = 0;
  for (; index + 4 <= count; index += 4) {
    code = mixWord(code, words[index]);
    second = mixWord(second, words[index + 1]);
    third = mixWord(third, words[index + 2]);
    fourth = mixWord(fourth, words[index + 3]);
  }
  for (; index < count; index++) code = mixWord(code, words[index]);
  return mixWord(mixWord(mixWord(mixWord(code, 0), second), third), fourth);
}

export function bytesCode(bytes: string): number {
  const size = sizeOf(bytes);
  if (size >= BULK) return mixCode(4, foldWords(bytes, mixWords, size, 0));
  let code = 0x811c9dc5 | 0;
  for (let index = 0; index < size; index++) code = Math.imul(code ^ byteOf(bytes, index), 0x01000193);
  return mixCode(4, code ^ (code >>> 16));
}

export function stringCode(string: RString): number {
  const code = string.bytesCode >= 0 ? string.bytesCode : (string.bytesCode = bytesCode(string.bytes));
  return string.isAscii || string.byteLength === 0 ? code : mixCode(code, string.encoding.name.length);
}

const DOUBLE = new Float64Array(1);
const DOUBLE_WORDS = new Int32Array(DOUBLE.buffer);

function doubleCode(value: number): number {
  // Adding zero turns -0 into 0.
  DOUBLE[0] = value + 0;
  return mixCode(mixCode(5, DOUBLE_WORDS[1] ^ (DOUBLE_WORDS[1] >>> 16)), DOUBLE_WORDS[0]);
}

/** A code that agrees with `equal?`, and so with `eql?` for numbers, Symbols, nil, true and false. */
export function identityCode(value: Value): number {
  if (typeof value === "number") return fixnumCode(value);
  if (typeof value === "bigint") return bignumCode(value);
  if (value === null || typeof value === "boolean") return mixCode(6, value === null ? 2 : Number(value));
  if (value instanceof RSymbol) return symbolCode(value);
  return value instanceof RFloat ? doubleCode(value.value) : mixCode(7, serialOf(value));
}
