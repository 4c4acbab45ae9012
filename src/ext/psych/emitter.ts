import { RBasic } from "../../object/basic.ts";
import { runtimeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { toArray, toInt, toStr } from "../../vm/conversion.ts";
import type { Library } from "../../vm/library.ts";
import { runNested } from "../../vm/nested.ts";
import * as param from "../../vm/parameters.ts";
import { DocumentWriter } from "./document-writer.ts";
import { type Collection, type DocumentStart, FLOW, type Node } from "./node.ts";

/** Collects a document's events into a tree, since the layout of a node depends on what it holds. */
class REmitter extends RBasic {
  readonly writer: DocumentWriter = new DocumentWriter();
  io: Value = null;
  started: boolean = false;
  document: DocumentStart | null = null;
  root: Node | null = null;
  readonly open: Collection[] = [];

  add(node: Node): this {
    if (this.document === null)
      throw runtimeError(this.started ? "expected DOCUMENT-START or STREAM-END" : "expected STREAM-START");
    if (node.anchor !== null && !/^[\w-]+$/.test(node.anchor))
      throw runtimeError("anchor value must contain alphanumerical characters only");
    if (this.open.length > 0) this.open.at(-1)!.children.push(node);
    else if (this.root === null) this.root = node;
    else throw runtimeError("expected DOCUMENT-END");
    if (node.kind === "sequence" || node.kind === "mapping") this.open.push(node);
    return this;
  }

  *flush(): Task {
    const text = this.writer.output;
    this.writer.output = "";
    if (text !== "") yield send(this.io, "write", newString(text));
    return this;
  }
}

const EXPECTED_NODE = "expected SCALAR, SEQUENCE-START, MAPPING-START, or ALIAS";

function textOf(string: RString | null): string | null {
  return string?.text ?? null;
}

function setIndentation({ writer }: REmitter, width: number): number {
  writer.indentation = width > 1 && width < 10 ? width : 2;
  return width;
}

export function declareEmitter(library: Library): void {
  const { array, int, string, value } = param;
  const name = param.nullable(string);
  library.class("Psych::Handler");
  const emitter = library.class<REmitter>("Psych::Emitter", {
    superclass: "Psych::Handler",
    allocate: (shape) => new REmitter(shape),
  });

  emitter.method("initialize", [value, param.optionalValue], function* (self, io, options) {
    self.io = io;
    if (options === undefined) return self;
    self.writer.lineWidth = yield* toInt(yield send(options, "line_width"));
    setIndentation(self, yield* toInt(yield send(options, "indentation")));
    self.writer.canonical = (yield send(options, "canonical")) === true;
    return self;
  });

  emitter.method("line_width", [], (self) => self.writer.lineWidth);
  emitter.method("line_width=", [int], (self, width) => (self.writer.lineWidth = Math.max(width, -1)));
  emitter.method("indentation", [], (self) => self.writer.indentation);
  emitter.method("indentation=", [int], setIndentation);
  emitter.method("canonical", [], (self) => self.writer.canonical);
  emitter.method("canonical=", [value], (self, on) => (self.writer.canonical = on === true));

  emitter.method("start_stream", [int], (self) => {
    self.started = true;
    return self;
  });

  emitter.method("end_stream", [], (self) => {
    self.writer.endStream();
    return self.flush();
  });

  emitter.method(
    "start_document",
    [array, param.nullable(array), value],
    function* (self, numbers, directives, implicit) {
      if (!self.started) throw runtimeError("expected STREAM-START");
      const version: number[] = [];
      for (const number of numbers.elements) version.push(yield* toInt(number));
      const tags: [string, string][] = [];
      for (const directive of directives?.elements ?? []) {
        const pair = (yield* toArray(directive)).elements;
        if (pair.length < 2) throw runtimeError("tag tuple must be of length 2");
        tags.push([(yield* toStr(pair[0])).text, (yield* toStr(pair[1])).text]);
      }
      self.document = { version, tags, implicit: isTruthy(implicit) };
      return self;
    },
  );

  emitter.method("end_document", [value], function* (self, implicit) {
    const { document, root } = self;
    if (document === null || root === null || self.open.length > 0) throw runtimeError(EXPECTED_NODE);
    self.document = self.root = null;
    yield* runNested(self.writer.writeDocument(document, root, isTruthy(implicit)));
    return yield* self.flush();
  });

  emitter.method("alias", [string], (self, anchor) => self.add({ kind: "alias", anchor: anchor.text }));

  emitter.method(
    "scalar",
    [string, name, name, value, value, int],
    (self, { text }, anchor, tag, plain, quoted, style) => {
      const implicit = { plainImplicit: isTruthy(plain), quotedImplicit: isTruthy(quoted) };
      if (tag === null && !isTruthy(plain) && !isTruthy(quoted))
        throw runtimeError("neither tag nor implicit flags are specified");
      return self.add({ kind: "scalar", anchor: textOf(anchor), tag: textOf(tag), text, style, ...implicit });
    },
  );

  for (const kind of ["sequence", "mapping"] as const) {
    emitter.method(`start_${kind}`, [name, name, value, int], (self, anchor, tag, implicit, style) =>
      self.add({
        kind,
        anchor: textOf(anchor),
        tag: textOf(tag),
        implicit: isTruthy(implicit),
        flow: style === FLOW,
        children: [],
      }),
    );
    emitter.method(`end_${kind}`, [], (self) => {
      const closed = self.open.pop();
      if (closed?.kind !== kind || (kind === "mapping" && closed.children.length % 2 === 1))
        throw runtimeError(EXPECTED_NODE);
      return self;
    });
  }
}
