import { US_ASCII } from "../encoding/encoding.ts";
import { type CharSet, complement, ignoringCase, intersection, rangeSet, union } from "./char-set.ts";
import { posixClass, propertyClass } from "./properties.ts";
import type { Reader } from "./reader.ts";

/** How deep groups, quantifiers and classes may nest. The passes over a tree are recursive. */
export const MAX_DEPTH = 500;

const SHORTHANDS: Readonly<Record<string, string>> = { d: "digit", s: "space", w: "word", h: "xdigit" };

/** The options in force at a point of the pattern. */
export interface Mode {
  readonly fold: boolean;
  readonly extended: boolean;
  readonly dotAll: boolean;
  /** `(?a)` keeps every class to ASCII and `(?u)` none. By default only `\d`, `\s` and `\w` are. */
  readonly range: "a" | "d" | "u";
}

/** Reads what follows a backslash if it names a class, as in `\d` and `\p{Greek}`. */
export function parseClassEscape(reader: Reader, mode: Mode): CharSet | undefined {
  const letter = reader.peek();
  const lower = letter.toLowerCase();
  if (Object.hasOwn(SHORTHANDS, lower)) {
    reader.position++;
    const set = posixClass(SHORTHANDS[lower], mode.range !== "u")!;
    return letter === lower ? set : complement(set);
  }
  if (lower !== "p") return undefined;
  if (reader.encoding !== US_ASCII) reader.fixedEncoding ??= reader.encoding;
  const property = reader.scan(/.\{(\^?)([^}(){|]*)(\}?)/y);
  if (property === null) {
    reader.warn(`invalid Unicode Property \\${letter}`);
    return undefined;
  }
  const [, caret, name, closing] = property;
  const set = (closing && propertyClass(name)) || reader.fail(`invalid character property name {${name}}`);
  return finish(set, (letter === "P") !== (caret === "^"), mode);
}

function finish(set: CharSet, negated: boolean, mode: Mode): CharSet {
  const cased = mode.fold ? ignoringCase(set) : set;
  return negated ? complement(cased) : cased;
}

/** Reads a bracketed class, from just after its `[`. */
export function parseClass(reader: Reader, mode: Mode, depth: number): CharSet {
  if (depth > MAX_DEPTH) reader.fail("parse depth limit over");
  const negated = reader.eat("^");
  const start = reader.position;
  if (reader.peek() === "]") {
    if (!reader.text.includes("]", start + 1)) reader.fail("empty char-class");
    reader.warn("character class has ']' without escape");
  }
  const operands: CharSet[] = [];
  do operands.push(parseMembers(reader, mode, depth, start));
  while (reader.eat("&&"));
  reader.position++;
  return negated ? complement(intersection(operands)) : intersection(operands);
}

/** Reads up to the closing bracket or a `&&`. */
function parseMembers(reader: Reader, mode: Mode, depth: number, start: number): CharSet {
  const endsAt = (ahead: number): boolean =>
    (reader.peek(ahead) === "]" && reader.position + ahead > start) ||
    (reader.peek(ahead) === "&" && reader.peek(ahead + 1) === "&");
  const sets: CharSet[] = [];
  const bounds: number[] = [];
  while (!endsAt(0)) {
    const isNested = reader.peek() === "[" && reader.peek(1) !== ":";
    if (reader.peek() === "-" && bounds.length > 0 && !endsAt(1)) reader.warn("character class has '-' without escape");
    const member = parseMember(reader, mode, depth);
    const startsRange = reader.peek() === "-" && !endsAt(1);
    if (!Array.isArray(member)) {
      if (startsRange && !isNested) reader.fail("unmatched range specifier in char-class");
      sets.push(member);
      continue;
    }
    for (const code of member) bounds.push(code, code);
    if (!startsRange) continue;
    reader.position++;
    const last = parseMember(reader, mode, depth);
    if (!Array.isArray(last)) reader.fail("char-class value at end of range");
    if (last[0] < bounds.pop()!) reader.fail("empty range in char class");
    bounds.push(last[0]);
    for (const code of last.slice(1)) bounds.push(code, code);
  }
  if (bounds.length > 0 || sets.length === 0) sets.push(finish(rangeSet(bounds), false, mode));
  return union(sets);
}

function parseMember(reader: Reader, mode: Mode, depth: number): CharSet | number[] {
  if (reader.atEnd) reader.fail("premature end of char-class");
  if (reader.eat("\\")) return reader.eat("b") ? [8] : (parseClassEscape(reader, mode) ?? reader.escapedCodes());
  if (!reader.eat("[")) return [reader.nextCode()];
  const posix = reader.scan(/:(\^?)([^:\]]{0,20}):\]/y);
  if (posix === null) return parseClass(reader, mode, depth + 1);
  const set = posixClass(posix[2], mode.range === "a") ?? reader.fail("invalid POSIX bracket type");
  return finish(set, posix[1] === "^", mode);
}
