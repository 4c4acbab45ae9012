import type { Nested } from "../../vm/nested.ts";
import { type Collection, type DocumentStart, type Node, type Scalar, Style } from "./node.ts";
import { ScalarWriter, chooseStyle, isMultiline } from "./scalar-writer.ts";

const DEFAULT_TAGS: DocumentStart["tags"] = [
  ["!", "!"],
  ["!!", "tag:yaml.org,2002:"],
];
const MAX_SIMPLE_KEY_BYTES = 128;

type Place = "item" | "key" | "value";

function escapeTag(text: string): string {
  return text.replace(/[^\w\-;/?:@&=+$,.!~*'()[\]]/gu, encodeURIComponent);
}

/** Lays out the documents of one stream. */
export class DocumentWriter extends ScalarWriter {
  canonical: boolean = false;
  private tags: DocumentStart["tags"] = DEFAULT_TAGS;
  private flowDepth: number = 0;
  private previous: "none" | "open" | "closed" = "none";

  *writeDocument({ version, tags, implicit }: DocumentStart, root: Node, implicitEnd: boolean): Nested {
    const directives = tags.map(([handle, prefix]) => `%TAG ${handle} ${escapeTag(prefix)}`);
    if (version.length > 0) directives.unshift(`%YAML ${version.join(".")}`);
    if (directives.length > 0 && this.previous === "open") this.writeLine("...");
    for (const directive of directives) this.writeLine(directive);
    if (!implicit || this.previous !== "none" || directives.length > 0 || this.canonical) this.writeToken("---", true);
    if (this.canonical) this.writeIndent();
    this.tags = [...tags, ...DEFAULT_TAGS];
    this.keepsBreaks = false;
    yield this.writeNode(root, "item");
    this.writeIndent();
    this.previous = implicitEnd ? "open" : "closed";
    if (!implicitEnd) this.writeLine("...");
    return null;
  }

  endStream(): void {
    if (this.keepsBreaks && this.previous === "open") this.writeLine("...");
  }

  private writeLine(text: string): void {
    this.writeToken(text, true);
    this.writeIndent();
  }

  private tagText(node: Scalar | Collection): string {
    const implicit = node.kind === "scalar" ? node.plainImplicit || node.quotedImplicit : node.implicit;
    const tag = node.tag;
    if (tag === null || (implicit && !this.canonical)) return "";
    const known = this.tags.find(([, prefix]) => tag.length > prefix.length && tag.startsWith(prefix));
    return known === undefined ? `!<${escapeTag(tag)}>` : known[0] + escapeTag(tag.slice(known[1].length));
  }

  private isSimpleKey(node: Node): boolean {
    if (node.kind === "alias") return true;
    if (node.kind === "scalar" ? isMultiline(node.text) : node.children.length > 0) return false;
    const text = (node.anchor ?? "") + this.tagText(node) + (node.kind === "scalar" ? node.text : "");
    return Buffer.byteLength(text) <= MAX_SIMPLE_KEY_BYTES;
  }

  private writeNode(node: Node, place: Place): Nested | null {
    if (node.anchor !== null) this.writeToken(`${node.kind === "alias" ? "*" : "&"}${node.anchor}`, true);
    if (node.kind === "alias") {
      if (place === "key") this.write(" ");
      return null;
    }
    const tag = this.tagText(node);
    if (tag !== "") this.writeToken(tag, true);
    if (node.kind !== "scalar") {
      const flows = node.flow || this.flowDepth > 0 || this.canonical || node.children.length === 0;
      return flows ? this.writeFlow(node) : this.writeBlockCollection(node, place);
    }
    const style = this.canonical
      ? Style.DoubleQuoted
      : chooseStyle(node, tag !== "", this.flowDepth > 0, place === "key");
    if (tag === "" && !node.quotedImplicit && style !== Style.Plain) this.writeToken("!", true);
    const outer = this.indent;
    this.indent = Math.max(outer, 0) + this.indentation;
    this.keepsBreaks = false;
    this.writeScalar(node.text, style, place !== "key");
    this.indent = outer;
    return null;
  }

  private *writeFlow({ kind, children }: Collection): Nested {
    const outer = this.indent;
    this.writeToken(kind === "sequence" ? "[" : "{", true, "space");
    this.indent = Math.max(outer, 0) + this.indentation;
    this.flowDepth++;
    for (let index = 0; index < children.length; index++) {
      if (index > 0) this.writeToken(",", false);
      if (this.canonical || this.overflows) this.writeIndent();
      if (kind === "mapping") {
        const simple = !this.canonical && this.isSimpleKey(children[index]);
        if (!simple) this.writeToken("?", true);
        yield this.writeNode(children[index++], simple ? "key" : "value");
        if (!simple && (this.canonical || this.overflows)) this.writeIndent();
        this.writeToken(":", !simple);
      }
      yield this.writeNode(children[index], "value");
    }
    this.flowDepth--;
    this.indent = outer;
    if (this.canonical && children.length > 0) {
      this.writeToken(",", false);
      this.writeIndent();
    }
    this.writeToken(kind === "sequence" ? "]" : "}", false);
    return null;
  }

  private *writeBlockCollection({ kind, children }: Collection, place: Place): Nested {
    const outer = this.indent;
    const staysLevel = kind === "sequence" && place !== "item" && !this.inIndent;
    this.indent = outer < 0 ? 0 : staysLevel ? outer : outer + this.indentation;
    for (let index = 0; index < children.length; index++) {
      this.writeIndent();
      if (kind === "sequence") {
        this.writeToken("-", true, "indent");
      } else if (this.isSimpleKey(children[index])) {
        yield this.writeNode(children[index++], "key");
        this.writeToken(":", false);
      } else {
        this.writeToken("?", true, "indent");
        yield this.writeNode(children[index++], "value");
        this.writeIndent();
        this.writeToken(":", true, "indent");
      }
      yield this.writeNode(children[index], kind === "sequence" ? "item" : "value");
    }
    this.indent = outer;
    return null;
  }
}
