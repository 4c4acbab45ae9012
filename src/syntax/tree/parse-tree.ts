import { type ByteString, encodeUtf8 } from "../../encoding/text.ts";
import type { Node } from "../generated/nodes.ts";
import { FLAGS, SCHEMA } from "../generated/schema.ts";
import { Reader } from "../reader.ts";
import type { Source } from "../source.ts";

// `--dump=parsetree`. This is the entry of a bundle of its own, since the compiler needs less of each node.

type Location = readonly [start: number, end: number];

interface FullNode {
  readonly code: number;
  readonly location: Location;
  readonly flags: number;
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Keeps every field of a node, and where each location ends. */
export class FullReader extends Reader {
  protected override record(code: number): Node {
    this.varint(); // The node's id.
    const location = this.location();
    const flags = this.varint();
    const fields: Record<string, unknown> = {};
    for (const [name, method, size] of SCHEMA[code].reads) {
      if (method === "nodes") fields[name] = this.nodes(fields[size!] as number);
      else if (method === "offset") fields[name] = this.location();
      else if (method === "optionalOffset") fields[name] = this.byte() === 0 ? null : this.location();
      else fields[name] = this[method as "varint"]();
    }
    return { code, location, flags, fields } satisfies FullNode as unknown as Node;
  }

  private location(): Location {
    const start = this.varint();
    return [start, start + this.varint()];
  }
}

const ESCAPES: Readonly<Record<string, string | undefined>> = {
  "\x07": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r", '"': '"', "\\": "\\", "#": "#",
}; // prettier-ignore

/** The parser is newer than Ruby 4.0's, which has other names for these fields, and lacks the one that is null. */
const NAMES_IN_RUBY_4_0: Readonly<Record<string, string | null | undefined>> = {
  "SymbolNode.content_loc": "value_loc",
  "InNode.in_keyword_loc": "in_loc",
  "InNode.then_keyword_loc": "then_loc",
  "MatchPredicateNode.keyword_loc": "operator_loc",
  "UnlessNode.unless_keyword_loc": "keyword_loc",
  "WhenNode.when_keyword_loc": "keyword_loc",
  "WhileNode.while_keyword_loc": "keyword_loc",
  "WhileNode.end_keyword_loc": "closing_loc",
  "UntilNode.until_keyword_loc": "keyword_loc",
  "UntilNode.end_keyword_loc": "closing_loc",
  "ForwardingSuperNode.keyword_loc": null,
};

function sixDecimals(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  return Math.abs(value) >= 1e21 ? `${BigInt(value)}.000000` : (Object.is(value, -0) ? "-" : "") + value.toFixed(6);
}

function quoted(bytes: ByteString): string {
  const escape = (byte: string): string =>
    `\\${ESCAPES[byte] ?? `x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`}`;
  return `"${bytes.replace(/[^ -~]|["\\]|#(?=[{@$])/g, escape)}"`;
}

/** Four columns for each level, so the text grows with the square of the depth. */
const MAX_INDENT = 4 * 1000;

class Printer {
  readonly lines: string[] = [];
  private readonly source: Source;
  private readonly path: string;

  constructor(source: Source, path: string) {
    this.path = path;
    this.source = source;
  }

  /** `lead` goes before its first line, and `indent` before the others. */
  node({ code, location, flags, fields }: FullNode, lead: string, indent: string): void {
    if (indent.length > MAX_INDENT) throw new RangeError("the tree is too deep to print");
    const { name, family, shown, reads } = SCHEMA[code];
    this.lines.push(`${lead}@ ${name} (location: ${this.span(location)})`);
    if (family !== null) {
      const set = FLAGS[family].filter((_, bit) => flags & (4 << bit));
      this.lines.push(`${indent}+-- ${family}: ${set.join(", ") || "nil"}`);
    }
    shown.forEach((field, index) => {
      const [, method] = reads.find(([each]) => each === field)!;
      const inner = indent + (index === shown.length - 1 ? "    " : "|   ");
      const label = NAMES_IN_RUBY_4_0[`${name}.${field}`];
      const value = field === "filepath" ? encodeUtf8(this.path) : fields[field];
      if (label !== null) this.field(`${indent}+-- ${label ?? field}:`, method, value, inner);
    });
  }

  private field(heading: string, method: string, value: unknown, inner: string): void {
    if (method === "node" && value !== null) {
      this.lines.push(heading);
      this.node(value as FullNode, inner, inner);
    } else if (method === "nodes") {
      const nodes = value as FullNode[];
      this.lines.push(`${heading} (length: ${nodes.length})`);
      nodes.forEach((node, index) =>
        this.node(node, `${inner}+-- `, inner + (index === nodes.length - 1 ? "    " : "|   ")),
      );
    } else this.lines.push(`${heading} ${value === null ? "nil" : this.scalar(method, value)}`);
  }

  private scalar(method: string, value: unknown): string {
    switch (method) {
      case "offset":
      case "optionalOffset":
        return `${this.span(value as Location)} = ${quoted(this.source.slice(...(value as Location)).toString("latin1"))}`;
      case "string":
        return quoted(value as ByteString);
      case "name":
      case "optionalName":
        return `:${value as string}`;
      case "names":
        return `[${(value as string[]).map((name) => `:${name}`).join(", ")}]`;
      case "double":
        return sixDecimals(value as number);
      default:
        return (value as number | bigint).toString();
    }
  }

  private span([start, end]: Location): string {
    const [line, column, endLine, endColumn] = this.source.span(start, end);
    return `(${line},${column})-(${endLine},${endColumn})`;
  }
}

/** `root` is what a FullReader has read. Throws a RangeError if it is too deep. */
export function printTree(root: Node, source: Source, path: string): string {
  const printer = new Printer(source, path);
  printer.node(root as unknown as FullNode, "", "");
  return `${printer.lines.join("\n")}\n`;
}
