import type { Encoding } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import type { CharSet } from "./char-set.ts";

// The bits of `Regexp#options`.
export const IGNORECASE = 1;
export const EXTENDED = 2;
export const MULTILINE = 4;
export const SYNTAX_OPTIONS = IGNORECASE | EXTENDED | MULTILINE;
export const FIXEDENCODING = 16;
export const NOENCODING = 32;

/** A pattern that cannot be compiled. The message is Onigmo's, in the bytes of the source. */
export class PatternError {
  constructor(readonly message: ByteString) {}
}

export type Anchor = "lineStart" | "lineEnd" | "start" | "end" | "endOfLastLine" | "searchStart";

export interface Repeat {
  readonly type: "repeat";
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly greedy: boolean;
}

export interface Group {
  readonly type: "group";
  /** Zero for plain parentheses in a pattern with named groups, which do not capture. */
  index: number;
  readonly name: ByteString | null;
  body: Node;
}

/** Names one group by number, or all the groups of a name. `groups` is filled in once every group is known. */
export interface Reference {
  readonly target: ByteString | number;
  groups: number[];
}

export interface Look {
  readonly type: "look";
  readonly behind: boolean;
  readonly negated: boolean;
  readonly body: Node;
}

/** Options leave no trace in the tree: a letter under `/i` is a set, and so is a dot. */
export type Node =
  | { readonly type: "char"; readonly code: number }
  | { readonly type: "set"; readonly set: CharSet }
  | { readonly type: "sequence"; readonly items: readonly Node[] }
  | { readonly type: "choice"; readonly branches: readonly Node[] }
  | Repeat
  | Group
  | Look
  | { readonly type: "atomic" | "absent"; readonly body: Node }
  | { readonly type: "anchor"; readonly anchor: Anchor }
  | { readonly type: "boundary"; readonly negated: boolean; readonly word: CharSet }
  | { readonly type: "keep" }
  | { readonly type: "grapheme" }
  | { readonly type: "backref"; readonly to: Reference; readonly level: number | null; readonly fold: boolean }
  | { readonly type: "call"; readonly to: Reference }
  | { readonly type: "condition"; readonly to: Reference; readonly yes: Node; readonly no: Node };

export interface Tree {
  readonly root: Node;
  /** The capturing groups by number. The first is the whole pattern. */
  readonly groups: readonly Group[];
  readonly names: ReadonlyMap<ByteString, readonly number[]>;
  /** The encoding that the pattern's own characters tie it to, if any do. */
  readonly fixedEncoding: Encoding | null;
  readonly warnings: readonly string[];
}

export function childrenOf(node: Node): readonly Node[] {
  if (node.type === "sequence") return node.items;
  if (node.type === "choice") return node.branches;
  if (node.type === "condition") return [node.yes, node.no];
  return "body" in node ? [node.body] : [];
}

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => someNode(child, test));
}

export function isCapture(node: Node): boolean {
  return node.type === "group" && node.index > 0;
}

/** Whether the node might match without consuming anything. */
export function isNullable(node: Node): boolean {
  switch (node.type) {
    case "char":
    case "set":
    case "grapheme":
      return false;
    case "sequence":
    case "group":
    case "atomic":
      return childrenOf(node).every(isNullable);
    case "choice":
    case "condition":
      return childrenOf(node).some(isNullable);
    case "repeat":
      return node.min === 0 || isNullable(node.body);
    default:
      return true;
  }
}

/** Whether every match of the node begins with this anchor. */
export function beginsWith(node: Node, anchor: Anchor): boolean {
  switch (node.type) {
    case "anchor":
      return node.anchor === anchor;
    case "sequence":
      return node.items.length > 0 && beginsWith(node.items[0], anchor);
    case "choice":
    case "group":
    case "atomic":
      return childrenOf(node).every((child) => beginsWith(child, anchor));
    default:
      return false;
  }
}

/** How many characters the node always matches, or NaN if that varies. `groups` resolves calls. */
export function fixedLength(node: Node, groups: readonly (Group | null)[]): number {
  const lengths = (): number[] => childrenOf(node).map((child) => fixedLength(child, groups));
  switch (node.type) {
    case "char":
    case "set":
      return 1;
    case "sequence":
    case "group":
    case "atomic":
      return lengths().reduce((sum, length) => sum + length, 0);
    case "choice":
    case "condition":
      return lengths().reduce((first, length) => (first === length ? first : NaN));
    case "repeat":
      return node.min === node.max ? node.min * fixedLength(node.body, groups) : NaN;
    case "call": {
      const index = node.to.groups[0];
      const group = groups[index];
      return group === null ? NaN : fixedLength(group, groups.with(index, null));
    }
    case "backref":
    case "absent":
    case "grapheme":
      return NaN;
    default:
      return 0;
  }
}
