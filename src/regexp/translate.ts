import { type Encoding, US_ASCII } from "../encoding/encoding.ts";
import { escapeByte } from "../encoding/escape.ts";
import type { ByteString } from "../encoding/text.ts";
import { byteTable, type CharSet } from "./char-set.ts";
import { type Anchor, isCapture, isNullable, type Node, type Repeat, someNode } from "./tree.ts";

const ANCHORS: Readonly<Record<Anchor, string | null>> = {
  start: "^",
  end: "$",
  lineStart: "(?:^|(?<=\\n)(?!$))",
  lineEnd: "(?![^\\n])",
  endOfLastLine: "(?=\\n?$)",
  searchStart: null,
};
const AT_CHARACTER = "(?![\\x80-\\xbf])";
const MULTIBYTE = "[\\xc2-\\xdf][^]|[\\xe0-\\xef][^][^]|[\\xf0-\\xf4][^][^][^]";

/** Thrown at the first construct that would mean something else to V8. */
const DIFFERENT = Symbol("different");

/**
 * The source of a V8 regexp that matches the bytes of a subject in this encoding just as the pattern does,
 * with the same group numbers, or null if there is none. `startsAnywhere` says that a continuation byte
 * might start a match unless it is kept from doing so.
 */
export function translate(root: Node, encoding: Encoding, startsAnywhere: boolean): string | null {
  if (!encoding.singleByte && !encoding.utf8) return null;
  try {
    // The Engine tries a pattern that starts with `\G` only where the search starts.
    const isPinned =
      root.type === "sequence" && root.items[0]?.type === "anchor" && root.items[0].anchor === "searchStart";
    const source = new Translator(encoding).source(isPinned ? { type: "sequence", items: root.items.slice(1) } : root);
    return encoding.utf8 && startsAnywhere ? AT_CHARACTER + source : source;
  } catch (error) {
    if (error === DIFFERENT) return null;
    throw error;
  }
}

function escapeBytes(bytes: ByteString): string {
  let escaped = "";
  for (let at = 0; at < bytes.length; at++) escaped += escapeByte(bytes.charCodeAt(at));
  return escaped;
}

/** The translations of sets, by their byte tables. */
const setSources = new WeakMap<Uint8Array, string>();

function bracketed(table: Uint8Array, limit: number): string {
  let ranges = "";
  for (let byte = 0; byte < limit; byte++) {
    if (table[byte] === 0) continue;
    const first = byte;
    while (byte + 1 < limit && table[byte + 1] !== 0) byte++;
    ranges += first === byte ? escapeByte(byte) : `${escapeByte(first)}-${escapeByte(byte)}`;
  }
  return `[${ranges}]`;
}

class Translator {
  /** The groups that are sure to have matched by the node being translated. */
  private readonly matched: number[] = [];
  /** The groups that cannot be empty. */
  private readonly filled: Set<number> = new Set();

  constructor(private readonly encoding: Encoding) {}

  /** The result can be followed by anything but a quantifier. */
  source(node: Node): string {
    switch (node.type) {
      case "char": {
        const bytes = this.encoding.bytesOf(node.code);
        return bytes === undefined ? "[]" : escapeBytes(bytes);
      }
      case "set":
        return this.set(node.set);
      case "sequence":
        return node.items.map((item) => this.source(item)).join("");
      case "choice":
        return `(?:${node.branches.map((branch) => this.optional(branch)).join("|")})`;
      case "repeat":
        return this.repeat(node);
      case "group": {
        const body = this.source(node.body);
        this.matched.push(node.index);
        if (!isNullable(node.body)) this.filled.add(node.index);
        return node.index > 0 ? `(${body})` : body;
      }
      case "look":
        // V8 matches a look-behind from right to left, so a repeated group would keep its first round.
        if (node.behind && someNode(node.body, isCapture)) throw DIFFERENT;
        return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${this.optional(node.body)})`;
      case "anchor":
        if (node.anchor === "searchStart") throw DIFFERENT;
        return ANCHORS[node.anchor]!;
      case "boundary":
        if (this.encoding !== US_ASCII) throw DIFFERENT;
        return node.negated ? "\\B" : "\\b";
      case "backref": {
        // To V8 a group that has not matched holds the empty string.
        const [index, ...others] = node.to.groups;
        if (node.fold || node.level !== null || others.length > 0 || !this.matched.includes(index)) throw DIFFERENT;
        return `(?:\\${index})`;
      }
      default:
        throw DIFFERENT;
    }
  }

  private optional(node: Node): string {
    const count = this.matched.length;
    const source = this.source(node);
    this.matched.length = count;
    return source;
  }

  private set(set: CharSet): string {
    const table = byteTable(set, this.encoding);
    if (!setSources.has(table)) setSources.set(table, this.newSet(set, table));
    return setSources.get(table)!;
  }

  private newSet(set: CharSet, table: Uint8Array): string {
    if (this.encoding.singleByte) return bracketed(table, 256);
    const beyond = set.beyondAscii(this.encoding);
    if (beyond === "some") throw DIFFERENT;
    const others = beyond === "all" ? [MULTIBYTE] : beyond.map((code) => this.source({ type: "char", code }));
    return `(?:${[bracketed(table, 128), ...new Set(others)].join("|")})`;
  }

  private repeat({ body, min, max, greedy }: Repeat): string {
    if (body.type === "backref" ? !this.filled.has(body.to.groups[0]) : isNullable(body)) {
      // V8 rejects a round that consumes nothing, where Onigmo accepts it.
      if (max > 1) throw DIFFERENT;
      if (max === 1) return greedy ? `(?:${this.optional(body)}|)` : `(?:|${this.optional(body)})`;
    }
    const quantifier = `{${min},${max === Infinity ? "" : max}}${greedy ? "" : "?"}`;
    const runsOverBytes = this.encoding.utf8 && min <= 1 && max === Infinity;
    if (runsOverBytes && body.type === "set" && body.set.beyondAscii(this.encoding) === "all") {
      return bracketed(byteTable(body.set, this.encoding), 256) + quantifier + AT_CHARACTER;
    }
    const count = this.matched.length;
    const source = this.source(body);
    // V8 forgets the groups of earlier rounds, which shows if a round can skip one.
    const canSkip = (node: Node): boolean =>
      node.type === "group" && node.index > 0 && !this.matched.includes(node.index);
    if (max > 1 && someNode(body, canSkip)) throw DIFFERENT;
    if (min === 0) this.matched.length = count;
    return `(?:${source})${quantifier}`;
  }
}
