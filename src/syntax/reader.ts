import { nameFromBytes } from "../encoding/name.ts";
import type { ByteString } from "../encoding/text.ts";
import type { Node } from "./generated/nodes.ts";
import { readNode } from "./generated/read-node.ts";

const NO_NODE = 0;
const LAZY_BODY_MARKER = 255;

/** Reads the values of Prism's serialization format. */
export class Reader {
  private readonly bytes: Buffer;
  private position = 0;
  /** Nodes come in post-order, so a node's children are the last ones here. */
  private readonly pending: (Node | null)[] = [];
  private constants: string[] = [];

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  skip(count: number): void {
    this.position += count;
  }

  byte(): number {
    return this.bytes[this.position++];
  }

  varint(): number {
    let byte = this.bytes[this.position++];
    let result = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes[this.position++];
      result += (byte & 0x7f) * scale;
    }
    return result;
  }

  double(): number {
    this.position += 8;
    return this.bytes.readDoubleLE(this.position - 8);
  }

  /** A safe integer is a number, and any other a bigint. */
  integer(): number | bigint {
    const negative = this.byte() !== 0;
    const words = this.list(() => this.varint());
    if (words.length === 1) return negative ? 0 - words[0] : words[0];
    const digits = words.reverse().map((word) => word.toString(16).padStart(8, "0"));
    const value = BigInt(`0x${digits.join("")}`) * (negative ? -1n : 1n);
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }

  /** Where a location starts. */
  offset(): number {
    const start = this.varint();
    this.varint();
    return start;
  }

  optionalOffset(): number | null {
    return this.byte() === 0 ? null : this.offset();
  }

  string(): ByteString {
    const length = this.varint();
    this.position += length;
    return this.bytes.toString("latin1", this.position - length, this.position);
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.varint(); count > 0; count--) items.push(read());
    return items;
  }

  name(): string {
    return this.constants[this.varint() - 1];
  }

  optionalName(): string | null {
    const index = this.varint();
    return index === 0 ? null : this.constants[index - 1];
  }

  names(): string[] {
    return this.list(() => this.name());
  }

  node(): Node | null {
    return this.pending.pop() ?? null;
  }

  nodes(count: number): (Node | null)[] {
    return this.pending.splice(this.pending.length - count, count);
  }

  /** Reads the constant pool and all the nodes, and returns the root. */
  tree(encoding: string): Node {
    const { bytes } = this;
    const pool = bytes.readUInt32LE(this.position);
    this.skip(4);
    let entry = pool;
    this.constants = this.list(() => {
      const start = bytes.readUInt32LE(entry);
      const end = start + bytes.readUInt32LE(entry + 4);
      entry += 8;
      return nameFromBytes(bytes.toString("latin1", start, end), encoding);
    });
    while (this.position < pool) {
      const code = this.byte();
      if (code === LAZY_BODY_MARKER) this.skip(8);
      else this.pending.push(code === NO_NODE ? null : this.record(code));
    }
    return this.node()!;
  }

  protected record(code: number): Node {
    this.varint(); // The node's id.
    const start = this.varint();
    const end = start + this.varint();
    return readNode(this, code, start, end, this.varint());
  }
}
