import type { Encoding } from "../encoding/encoding.ts";

/** Letters that no other letter's upper or lower case leads to, although they fold to it. */
const STRAY_LETTERS =
  "\u017f\u212a\u212b\u2126\xb5\u01c5\u01c8\u01cb\u01f2\u0345\u1fbe\u03d0\u03f5\u03d1\u03f4\u03f0\u03d6\u03f1" +
  "\u03c2\u03d5\u1c80\u1c81\u1c82\u1c83\u1c84\u1c85\u1c86\u1c87\u1c88\u1e9b\u1e9e";
const DOTLESS_I = 0x131;

let straysByFold: Map<number, number[]> | undefined;

function single(text: string, otherwise: number): number {
  const code = text.codePointAt(0)!;
  return text.length === (code > 0xffff ? 2 : 1) ? code : otherwise;
}

function upper(code: number): number {
  return single(String.fromCodePoint(code).toUpperCase(), code);
}

function foldUnicode(code: number): number {
  return code === DOTLESS_I ? code : single(String.fromCodePoint(upper(code)).toLowerCase(), code);
}

function hasUnicodeCase(encoding: Encoding): boolean {
  return encoding.unicode || encoding.name === "ISO-8859-1";
}

/** One representative of all the characters that differ from this one only in case. */
export function foldCase(code: number, encoding: Encoding): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  return hasUnicodeCase(encoding) ? foldUnicode(code) : code;
}

/** The characters that differ from this one at most in case, itself included. */
export function caseVariants(code: number, encoding: Encoding): number[] {
  const folded = foldCase(code, encoding);
  if (!hasUnicodeCase(encoding)) return folded >= 0x61 && folded <= 0x7a ? [folded, folded - 0x20] : [code];
  if (code === DOTLESS_I) return [code];
  if (straysByFold === undefined) {
    straysByFold = new Map();
    for (const letter of STRAY_LETTERS) {
      const stray = letter.charCodeAt(0);
      straysByFold.set(foldUnicode(stray), [...(straysByFold.get(foldUnicode(stray)) ?? []), stray]);
    }
  }
  return [...new Set([code, folded, upper(folded), ...(straysByFold.get(folded) ?? [])])];
}

/** The letters that a character such as "ß" folds to, or none if it folds to a single one. */
export function expandedFold(code: number): number[] {
  const expanded = Array.from(String.fromCodePoint(foldUnicode(code)).toUpperCase(), (char) => char.codePointAt(0)!);
  return expanded.length > 1 ? expanded : [];
}
