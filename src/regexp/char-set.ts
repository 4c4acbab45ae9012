import type { Encoding } from "../encoding/encoding.ts";
import { caseVariants } from "./case-fold.ts";

/** A longer list of characters beyond ASCII is not worth spelling out. */
const MAX_LISTED = 64;

/** What a set holds beyond ASCII: everything, a short list, or something that only `has` can tell. */
export type Beyond = "all" | readonly number[] | "some";

/** A set of characters. What it holds depends on the subject's encoding, as `[[:alpha:]]` and `/k/i` do. */
export interface CharSet {
  has(code: number, encoding: Encoding): boolean;
  beyondAscii(encoding: Encoding): Beyond;
}

export function isNone(beyond: Beyond): boolean {
  return typeof beyond !== "string" && beyond.length === 0;
}

/** `bounds` holds the first and the last code of each range in turn. */
export function rangeSet(bounds: readonly number[]): CharSet {
  return {
    has(code: number): boolean {
      for (let i = 0; i < bounds.length; i += 2) if (code >= bounds[i] && code <= bounds[i + 1]) return true;
      return false;
    },
    beyondAscii(): Beyond {
      const codes: number[] = [];
      for (let i = 0; i < bounds.length; i += 2) {
        if (bounds[i] <= 0x80 && bounds[i + 1] >= 0x10ffff) return "all";
        for (let code = Math.max(0x80, bounds[i]); code <= bounds[i + 1]; code++) {
          if (codes.push(code) > MAX_LISTED) return "some";
        }
      }
      return codes;
    },
  };
}

export function complement(set: CharSet): CharSet {
  return {
    has: (code, encoding) => !set.has(code, encoding),
    beyondAscii(encoding: Encoding): Beyond {
      const beyond = set.beyondAscii(encoding);
      return beyond === "all" ? [] : isNone(beyond) ? "all" : "some";
    },
  };
}

export function anyChar(): CharSet {
  return complement(rangeSet([]));
}

export function union(sets: readonly CharSet[]): CharSet {
  if (sets.length === 1) return sets[0];
  return {
    has: (code, encoding) => sets.some((set) => set.has(code, encoding)),
    beyondAscii(encoding: Encoding): Beyond {
      const parts = sets.map((set) => set.beyondAscii(encoding));
      if (parts.includes("all")) return "all";
      return parts.includes("some") ? "some" : parts.filter((part) => typeof part !== "string").flat();
    },
  };
}

export function intersection(sets: readonly CharSet[]): CharSet {
  return sets.length === 1 ? sets[0] : complement(union(sets.map(complement)));
}

/** Adds the other cases of every member. */
export function ignoringCase(set: CharSet): CharSet {
  const has = (code: number, encoding: Encoding): boolean =>
    caseVariants(code, encoding).some((variant) => set.has(variant, encoding));
  return {
    has,
    beyondAscii(encoding: Encoding): Beyond {
      const beyond = set.beyondAscii(encoding);
      if (typeof beyond === "string") return beyond;
      // Only "k" and "s" have variants beyond ASCII.
      const candidates = [...beyond, 0x6b, 0x73].flatMap((code) => caseVariants(code, encoding));
      return [...new Set(candidates)].filter((code) => code >= 0x80 && has(code, encoding));
    },
  };
}

const tables = new WeakMap<CharSet, Map<Encoding, Uint8Array>>();

/** The entry for a byte that starts a character which may be in the set. */
export const MAYBE = 2;

/** For each byte, whether it is a member (1), starts no member (0) or `MAYBE` starts one. */
export function byteTable(set: CharSet, encoding: Encoding): Uint8Array {
  let byEncoding = tables.get(set);
  if (byEncoding === undefined) tables.set(set, (byEncoding = new Map<Encoding, Uint8Array>()));
  let table = byEncoding.get(encoding);
  if (table !== undefined) return table;
  byEncoding.set(encoding, (table = new Uint8Array(256)));
  if (encoding.minLength > 1) return table.fill(MAYBE);
  const limit = encoding.singleByte && encoding.name !== "US-ASCII" ? 256 : 128;
  for (let byte = 0; byte < limit; byte++) table[byte] = Number(set.has(byte, encoding));
  return encoding.singleByte || isNone(set.beyondAscii(encoding)) ? table : table.fill(MAYBE, 128);
}
