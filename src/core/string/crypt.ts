import { argumentError, notImplementedError } from "../../object/errors.ts";
import { binaryString } from "../../object/string.ts";
import * as param from "../../vm/parameters.ts";
import { systemError } from "../errno/system-error.ts";
import { stringClass } from "./class.ts";

// The traditional crypt(3): DES with an expansion that the salt alters, which Node's ciphers cannot do.

const ALPHABET = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// The tables of FIPS 46-3. Bits are numbered from 1.
const KEY_CHOICE =
  "57 49 41 33 25 17 9 1 58 50 42 34 26 18 10 2 59 51 43 35 27 19 11 3 60 52 44 36 " +
  "63 55 47 39 31 23 15 7 62 54 46 38 30 22 14 6 61 53 45 37 29 21 13 5 28 20 12 4";
const ROUND_KEY_CHOICE =
  "14 17 11 24 1 5 3 28 15 6 21 10 23 19 12 4 26 8 16 7 27 20 13 2 " +
  "41 52 31 37 47 55 30 40 51 45 33 48 44 49 39 56 34 53 46 42 50 36 29 32";
const ROUND_PERMUTATION = "16 7 20 21 29 12 28 17 1 15 23 26 5 18 31 10 2 8 24 14 32 27 3 9 19 13 30 6 22 11 4 25";
const FINAL_PERMUTATION =
  "40 8 48 16 56 24 64 32 39 7 47 15 55 23 63 31 38 6 46 14 54 22 62 30 37 5 45 13 53 21 61 29 " +
  "36 4 44 12 52 20 60 28 35 3 43 11 51 19 59 27 34 2 42 10 50 18 58 26 33 1 41 9 49 17 57 25";
const ROTATIONS = [1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28];
const BOXES = [
  "e4d12fb83a6c59070f74e2d1a6cb953841e8d62bfc973a50fc8249175b3ea06d",
  "f18e6b34972dc05a3d47f28ec01a69b50e7ba4d158c6932fd8a13f42b67c05e9",
  "a09e63f51dc7b428d709346a285ecbf1d6498f30b12c5ae71ad069874fe3b52c",
  "7de3069a1285bc4fd8b56f03472c1ae9a690cb7df13e52843f06a1d8945bc72e",
  "2c417ab6853fd0e9eb2c47d150fa3986421bad78f9c5630eb8c71e2d6f09a453",
  "c1af92680d34e75baf427c9561de0b389ef528c3704a1db6432c95fabe17608d",
  "4b2ef08d3c975a61d0b7491ae35c2f8614bdc37eaf6805926bd814a7950fe23c",
  "d2846fb1a93e50c71fd8a374c56b0e927b419ce206adf35821e74a8dfc90356b",
];

type Bits = readonly number[];

function permutation(table: string): (bits: Bits) => Bits {
  const positions = table.split(" ").map(Number);
  return (bits) => positions.map((position) => bits[position - 1]);
}

function bitsOf(value: number, count: number): Bits {
  return Array.from({ length: count }, (_, index) => (value >> (count - 1 - index)) & 1);
}

function valueOf(bits: Bits): number {
  return bits.reduce((value, bit) => value * 2 + bit, 0);
}

function roundKeys(password: string): Bits[] {
  const bytes = Array.from(password.slice(0, 8).padEnd(8, "\0"), (byte) => byte.charCodeAt(0) << 1);
  const key = permutation(KEY_CHOICE)(bytes.flatMap((byte) => bitsOf(byte, 8)));
  const rotated = (by: number): Bits => key.map((_, at) => key[(at < 28 ? 0 : 28) + ((at + by) % 28)]);
  return ROTATIONS.map(rotated).map(permutation(ROUND_KEY_CHOICE));
}

function crypt(password: string, salt: string): string {
  const swaps = ALPHABET.indexOf(salt[0]) | (ALPHABET.indexOf(salt[1]) << 6);
  const expansion = Array.from({ length: 48 }, (_, at) => {
    const from = at % 24 < 12 && (swaps >> (at % 24)) & 1 ? (at + 24) % 48 : at;
    return (4 * Math.floor(from / 6) + (from % 6) + 31) % 32;
  });
  const keys = roundKeys(password);
  const permute = permutation(ROUND_PERMUTATION);
  let [left, right] = [bitsOf(0, 32), bitsOf(0, 32)];
  for (let pass = 0; pass < 25; pass++) {
    for (const key of keys) {
      const mixed = expansion.map((from, at) => right[from] ^ key[at]);
      const substituted = BOXES.flatMap((box, index) => {
        const six = mixed.slice(6 * index, 6 * index + 6);
        return bitsOf(parseInt(box[valueOf([six[0], six[5], ...six.slice(1, 5)])], 16), 4);
      });
      [left, right] = [right, permute(substituted).map((bit, at) => bit ^ left[at])];
    }
    [left, right] = [right, left];
  }
  const bits = [...permutation(FINAL_PERMUTATION)([...left, ...right]), 0, 0];
  return salt + Array.from({ length: 11 }, (_, at) => ALPHABET[valueOf(bits.slice(6 * at, 6 * at + 6))]).join("");
}

stringClass.method("crypt", [param.string], (self, { bytes: salt }) => {
  if (salt.length < 2 || salt[0] === "\0" || salt[1] === "\0") throw argumentError("salt too short (need >=2 bytes)");
  if (self.bytes.includes("\0")) throw argumentError("string contains null byte");
  if (salt[0] === "$") throw notImplementedError("String#crypt supports only the traditional two-character salt");
  if (!/^[./0-9A-Za-z]{2}/.test(salt)) throw systemError("EINVAL", "crypt");
  return binaryString(crypt(self.bytes, salt.slice(0, 2)));
});
