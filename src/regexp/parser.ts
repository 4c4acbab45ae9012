import type { Encoding } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import { expandedFold } from "./case-fold.ts";
import { anyChar, type CharSet, complement, ignoringCase, rangeSet } from "./char-set.ts";
import { MAX_DEPTH, type Mode, parseClass, parseClassEscape } from "./class-parser.ts";
import { posixClass } from "./properties.ts";
import { Reader } from "./reader.ts";
import { resolve } from "./resolve.ts";
import {
  type Anchor,
  EXTENDED,
  type Group,
  IGNORECASE,
  MULTILINE,
  type Node,
  type Reference,
  type Tree,
} from "./tree.ts";

const MAX_REPEAT = 100_000;
const MAX_GROUPS = 32_767;
const ANCHORS: Readonly<Record<string, Anchor>> = { A: "start", z: "end", Z: "endOfLastLine", G: "searchStart" };
const EMPTY: Node = { type: "sequence", items: [] };

const MOST_SHARED = 1000;
const sharedSets = new Map<number | string, CharSet>();

/** Sets that are written alike are shared, and with them their byte tables. */
function shared(key: number | string, make: () => CharSet): Node {
  if (sharedSets.size > MOST_SHARED) sharedSets.clear();
  if (!sharedSets.has(key)) sharedSets.set(key, make());
  return { type: "set", set: sharedSets.get(key)! };
}

/** Parses Onigmo's Ruby syntax, or throws a PatternError. */
export function parse(source: ByteString, encoding: Encoding, options: number): Tree {
  const parser = new Parser(source, encoding);
  const root = parser.choice({
    fold: (options & IGNORECASE) !== 0,
    extended: (options & EXTENDED) !== 0,
    dotAll: (options & MULTILINE) !== 0,
    range: "d",
  });
  if (!parser.atEnd) parser.fail("unmatched close parenthesis");
  return { root, ...resolve(root, parser.groups), fixedEncoding: parser.fixedEncoding, warnings: parser.warnings };
}

class Parser extends Reader {
  /** In the order of their opening parentheses. */
  readonly groups: Group[] = [];
  private depth = 0;
  private lookBehinds = 0;

  choice(mode: Mode): Node {
    if (++this.depth > MAX_DEPTH) this.fail("parse depth limit over");
    const branches = [this.sequence(mode)];
    while (this.eat("|")) branches.push(this.sequence(mode));
    this.depth--;
    return branches.length === 1 ? branches[0] : { type: "choice", branches };
  }

  private sequence(mode: Mode): Node {
    const items: Node[] = [];
    for (this.skipBlanks(mode); !this.atEnd && this.peek() !== "|" && this.peek() !== ")";) {
      if (this.bounds() !== null) this.fail("target of repeat operator is not specified");
      const atom = this.atom(mode, items);
      items.push(this.quantified(atom, mode));
    }
    return items.length === 1 ? items[0] : { type: "sequence", items };
  }

  private skipBlanks(mode: Mode): void {
    for (;;) {
      if (mode.extended && this.scan(/[ \t\n\r\f]+|#[^\n]*/y) !== null) continue;
      if (!this.eat("(?#")) return;
      if (this.scan(/(?:[^\\)]|\\.)*\)/sy) === null) this.fail("end pattern in group");
    }
  }

  private bounds(): { min: number; max: number; text: string } | null {
    const text = this.peek();
    if (text === "*" || text === "+" || text === "?") {
      this.position++;
      return { min: text === "+" ? 1 : 0, max: text === "?" ? 1 : Infinity, text };
    }
    const range = text === "{" ? this.scan(/\{(?!,?\})(\d*)(?:(,)(\d*))?\}/y) : null;
    if (range === null) return null;
    const min = Number(range[1]);
    const max = range[2] === undefined ? min : range[3] === "" ? Infinity : Number(range[3]);
    if (min > MAX_REPEAT || (range[3] && max > MAX_REPEAT)) this.fail("too big number for repeat range");
    if (min > max) this.fail("upper is smaller than lower in repeat range");
    return { min, max, text: range[0] };
  }

  private quantified(atom: Node, mode: Mode): Node {
    let node = atom;
    for (let depth = this.depth; ; depth++) {
      this.skipBlanks(mode);
      const bounds = this.bounds();
      if (bounds === null) return node;
      if (depth > MAX_DEPTH) this.fail("parse depth limit over");
      // After `{n}` a `?` is another quantifier, and so is a `+` after any braces.
      const isRange = bounds.text.length > 1;
      const greedy = !((!isRange || bounds.text.includes(",")) && this.eat("?"));
      node = this.repeat(node, bounds.min, bounds.max, greedy);
      if (greedy && !isRange && this.eat("+")) node = { type: "atomic", body: node };
    }
  }

  private repeat(body: Node, min: number, max: number, greedy: boolean): Node {
    const outer = greedy && simpleOperator(min, max);
    const inner = body.type === "repeat" && body.greedy && simpleOperator(body.min, body.max);
    if (!outer || !inner) return min === 1 && max === 1 ? body : { type: "repeat", body, min, max, greedy };
    if (inner === outer) {
      this.warn(`regular expression has redundant nested repeat operator '${inner}'`);
      return body;
    }
    if (inner !== "+" || outer !== "?") {
      this.warn(`nested repeat operator '${inner}' and '${outer}' was replaced with '*' in regular expression`);
    }
    return { type: "repeat", body: body.body, min: 0, max: Infinity, greedy };
  }

  /** `before` receives all but the last character of a `\u{…}` list, since a quantifier binds only to that one. */
  private atom(mode: Mode, before: Node[]): Node {
    switch (this.text[this.position++]) {
      case "(":
        return this.group(mode);
      case "[":
        return this.sharedFrom(this.position - 1, parseClass(this, mode, this.depth), mode);
      case ".":
        return mode.dotAll ? shared("any", anyChar) : shared(".", () => complement(rangeSet([10, 10])));
      case "^":
        return { type: "anchor", anchor: "lineStart" };
      case "$":
        return { type: "anchor", anchor: "lineEnd" };
      case "\\":
        return this.escape(mode, before);
      case "]":
        if (this.position > 1) this.warn("regular expression has ']' without escape");
    }
    this.position--;
    return this.literal(this.nextCode(), mode);
  }

  /** The set that has just been read from `start` on. */
  private sharedFrom(start: number, set: CharSet, { fold, range }: Mode): Node {
    return shared(`${this.encoding.name} ${fold} ${range} ${this.bytesBetween(start, this.position)}`, () => set);
  }

  private literal(code: number, mode: Mode): Node {
    const isAsciiLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
    if (!mode.fold || (code < 0x80 && !isAsciiLetter)) return { type: "char", code };
    const letter = shared(code, () => ignoringCase(rangeSet([code, code])));
    const expanded = code >= 0x80 && this.fixedEncoding?.unicode && this.lookBehinds === 0 ? expandedFold(code) : [];
    if (expanded.length === 0) return letter;
    const items = expanded.map((part) => this.literal(part, mode));
    return { type: "choice", branches: [letter, { type: "sequence", items }] };
  }

  private escape(mode: Mode, before: Node[]): Node {
    const node = this.backreference(mode) ?? this.symbolicEscape(mode);
    if (node !== undefined) return node;
    const start = this.position - 1;
    const set = parseClassEscape(this, mode);
    if (set !== undefined) return this.sharedFrom(start, set, mode);
    for (const code of this.escapedCodes()) before.push(this.literal(code, mode));
    return before.pop()!;
  }

  private symbolicEscape(mode: Mode): Node | undefined {
    const letter = this.scan(/[AzZGbBKRX]|g(?=[<'])/y)?.[0];
    switch (letter) {
      case undefined:
        return undefined;
      case "b":
      case "B":
        return { type: "boundary", negated: letter === "B", word: posixClass("word", mode.range === "a")! };
      case "K":
        return { type: "keep" };
      case "X":
        return { type: "grapheme" };
      case "R":
        return lineBreak();
      case "g":
        return { type: "call", to: this.reference(this.name(), true) };
      default:
        return { type: "anchor", anchor: ANCHORS[letter] };
    }
  }

  private backreference({ fold }: Mode): Node | undefined {
    if (this.scan(/k(?=[<'])/y) !== null) return { type: "backref", ...this.leveledReference(), fold };
    const start = this.position;
    const target = Number(this.scan(/[1-9]\d*/y)?.[0]);
    if (target <= 9 || target <= Math.min(1000, this.groups.length)) {
      return { type: "backref", to: { target, groups: [] }, level: null, fold };
    }
    this.position = start;
    return undefined;
  }

  /** Reads `<name>` or `'name'`. */
  private name(): ByteString {
    const closing = this.text[this.position++] === "<" ? ">" : "'";
    const start = this.position;
    const end = this.text.indexOf(closing, start);
    if (end === start || this.atEnd) this.fail("group name is empty");
    if (end < 0 || this.text.slice(start + 1, end).includes(")")) {
      this.fail(`invalid group name <${this.bytesBetween(start, this.text.length)}>`);
    }
    this.position = end + 1;
    return this.bytesBetween(start, end);
  }

  private leveledReference(): { to: Reference; level: number | null } {
    const name = this.name();
    const parts = /^(.[^+-]*)([+-]\d+)?$/s.exec(name);
    if (parts === null || /^-?0+$/.test(parts[1])) this.fail(`invalid group name <${name}>`);
    return { to: this.reference(parts[1], false), level: parts[2] === undefined ? null : Number(parts[2]) };
  }

  private reference(name: ByteString, isCall: boolean): Reference {
    if (!(isCall ? /^[+-]?\d+$/ : /^-?\d+$/).test(name)) {
      return /^[\d-]/.test(name) ? this.fail(`invalid group name <${name}>`) : { target: name, groups: [] };
    }
    const base = name[0] === "-" ? this.groups.length + 1 : name[0] === "+" ? this.groups.length : 0;
    if (base + Number(name) <= 0 && name[0] === "-") this.fail("invalid backref number/name");
    return { target: base + Number(name), groups: [] };
  }

  private group(mode: Mode): Node {
    if (!this.eat("?")) return this.capture(null, mode);
    if (this.atEnd) this.fail("end pattern in group");
    if (this.eat(":")) return this.body(mode);
    if (this.eat(">")) return { type: "atomic", body: this.body(mode) };
    if (this.eat("~")) return { type: "absent", body: this.body(mode) };
    if (this.eat("(")) return this.condition(mode);
    const look = this.scan(/(<?)([=!])/y);
    if (look !== null) {
      this.lookBehinds += look[1].length;
      const body = this.body(mode);
      this.lookBehinds -= look[1].length;
      return { type: "look", behind: look[1] === "<", negated: look[2] === "!", body };
    }
    if (this.peek() !== "<" && this.peek() !== "'") return this.optionGroup(mode);
    if (this.peek(1) === "") this.fail("end pattern with unmatched parenthesis");
    const name = this.name();
    return /^[\d-]/.test(name) ? this.fail(`invalid group name <${name}>`) : this.capture(name, mode);
  }

  private body(mode: Mode): Node {
    const body = this.choice(mode);
    return this.eat(")") ? body : this.fail("end pattern with unmatched parenthesis");
  }

  private capture(name: ByteString | null, mode: Mode): Node {
    const group: Group = { type: "group", index: 0, name, body: EMPTY };
    if (this.groups.push(group) > MAX_GROUPS) this.fail("too many capture groups are specified");
    group.body = this.body(mode);
    return group;
  }

  private condition(mode: Mode): Node {
    const number = this.scan(/\d+/y);
    if (number === null && this.peek() !== "<" && this.peek() !== "'") this.fail("invalid conditional pattern");
    const to = number === null ? this.leveledReference().to : this.reference(number[0], false);
    if (!this.eat(")")) this.fail("undefined group option");
    if (++this.depth > MAX_DEPTH) this.fail("parse depth limit over");
    const yes = this.sequence(mode);
    const no = this.eat("|") ? this.sequence(mode) : EMPTY;
    this.depth--;
    if (this.eat(")")) return { type: "condition", to, yes, no };
    return this.fail(this.atEnd ? "end pattern with unmatched parenthesis" : "invalid conditional pattern");
  }

  private optionGroup(outer: Mode): Node {
    const [letters, on, off = ""] = this.scan(/([imxadu]*)(-[imx-]*)?/y)!;
    const isOn = (letter: string, before: boolean): boolean => !off.includes(letter) && (before || on.includes(letter));
    const mode: Mode = {
      fold: isOn("i", outer.fold),
      extended: isOn("x", outer.extended),
      dotAll: isOn("m", outer.dotAll),
      range: Array.from(on).findLast((letter) => letter === "a" || letter === "d" || letter === "u") ?? outer.range,
    };
    // `a(?i)b|c` means `a(?i:b|c)`, and the sequence keeps that choice apart from an enclosing one.
    if (letters !== "" && this.eat(")")) return { type: "sequence", items: [this.choice(mode)] };
    if (this.eat(":")) return { type: "sequence", items: [this.body(mode)] };
    return this.fail(this.atEnd ? "end pattern in group" : "undefined group option");
  }
}

function simpleOperator(min: number, max: number): string | false {
  return max === Infinity ? min <= 1 && "*+"[min] : min === 0 && max === 1 && "?";
}

/** `\R`, which never gives back the second half of a CR LF. */
function lineBreak(): Node {
  const pair: Node = { type: "sequence", items: [13, 10].map((code) => ({ type: "char", code })) };
  const single = shared("R", () => {
    const set = rangeSet([10, 13, 0x85, 0x85, 0x2028, 0x2029]);
    return { ...set, has: (code, encoding) => (code < 0x80 || encoding.unicode) && set.has(code, encoding) };
  });
  const notPair: Node = { type: "look", behind: false, negated: true, body: pair };
  return { type: "choice", branches: [pair, { type: "sequence", items: [notPair, single] }] };
}
