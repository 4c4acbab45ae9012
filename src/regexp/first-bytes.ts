import type { Encoding } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import { byteTable, type CharSet } from "./char-set.ts";
import { childrenOf, type Node } from "./tree.ts";

/** A set of byte values, one bit each. */
export type ByteMask = bigint;

export const ANY_BYTE: ByteMask = -1n;

/** By the byte table. */
const masks = new WeakMap<Uint8Array, ByteMask>();

/** Works out which bytes can start a match of a node. */
export class FirstBytes {
  constructor(private readonly encoding: Encoding) {}

  /** `next` holds the bytes that can start whatever follows the node. The answer may include too many. */
  of(node: Node, next: ByteMask): ByteMask {
    const [own, passed] = this.split(node);
    return own | (passed & next);
  }

  /** The bytes that the node can start to consume, and those before which it can match the empty string. */
  private split(node: Node): [own: ByteMask, passed: ByteMask] {
    switch (node.type) {
      case "char":
        return [this.ofChar(node.code), 0n];
      case "set":
        return [this.ofSet(node.set), 0n];
      case "sequence":
      case "group":
      case "atomic": {
        let [own, passed] = [0n, ANY_BYTE];
        for (const item of childrenOf(node)) {
          const [itemOwn, itemPassed] = this.split(item);
          own |= passed & itemOwn;
          if ((passed &= itemPassed) === 0n) break;
        }
        return [own, passed];
      }
      case "choice":
      case "condition":
        return childrenOf(node)
          .map((branch) => this.split(branch))
          .reduce((a, b) => [a[0] | b[0], a[1] | b[1]]);
      case "repeat": {
        const [own, passed] = this.split(node.body);
        return [own, node.min === 0 ? ANY_BYTE : passed];
      }
      case "anchor":
        if (node.anchor === "end") return [0n, 0n];
        return [0n, node.anchor === "lineEnd" || node.anchor === "endOfLastLine" ? this.ofChar(10) : ANY_BYTE];
      case "look":
        return [0n, node.behind || node.negated ? ANY_BYTE : this.of(node.body, ANY_BYTE)];
      case "boundary":
      case "keep":
        return [0n, ANY_BYTE];
      default:
        return [ANY_BYTE, ANY_BYTE];
    }
  }

  private ofChar(code: number): ByteMask {
    const bytes = this.encoding.bytesOf(code);
    return bytes === undefined ? 0n : 1n << BigInt(bytes.charCodeAt(0));
  }

  private ofSet(set: CharSet): ByteMask {
    const table = byteTable(set, this.encoding);
    let mask = masks.get(table);
    if (mask === undefined) {
      mask = 0n;
      for (let base = 240; base >= 0; base -= 16) {
        let bits = 0;
        for (let i = 0; i < 16; i++) if (table[base + i] !== 0) bits |= 1 << i;
        mask = (mask << 16n) | BigInt(bits);
      }
      masks.set(table, mask);
    }
    return mask;
  }
}

export function maskToTable(mask: ByteMask): Uint8Array {
  const table = new Uint8Array(256);
  for (let base = 0; base < 256; base += 16, mask >>= 16n) {
    const bits = Number(mask & 0xffffn);
    for (let i = 0; i < 16; i++) table[base + i] = (bits >> i) & 1;
  }
  return table;
}

/** An ASCII sign that every match holds, or "". Letters, digits and spaces are too common to be worth looking for. */
export function requiredSign(node: Node): ByteString {
  if (node.type === "char")
    return node.code < 0x80 && /[^\w ]/.test(String.fromCharCode(node.code)) ? String.fromCharCode(node.code) : "";
  const isRequired = node.type === "sequence" || node.type === "group" || (node.type === "repeat" && node.min > 0);
  for (const child of isRequired ? childrenOf(node) : []) {
    const sign = requiredSign(child);
    if (sign !== "") return sign;
  }
  return "";
}

/** The bytes that every match starts with, as far as they are plain to see. The encoding is UTF-8 or single-byte. */
export function literalPrefix(root: Node, encoding: Encoding): ByteString {
  let prefix = "";
  for (const item of root.type === "sequence" ? root.items : [root]) {
    const bytes = item.type === "char" ? encoding.bytesOf(item.code) : item.type === "boundary" ? "" : undefined;
    if (bytes === undefined) break;
    prefix += bytes;
  }
  return prefix;
}
