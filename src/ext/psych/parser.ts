import type { Document, LineCounter, ParsedNode } from "yaml";
import { BINARY, US_ASCII, UTF_8 } from "../../encoding/encoding.ts";
import { encodeUtf8 } from "../../encoding/text.ts";
import { loadYaml } from "../../host/yaml.ts";
import { RArray } from "../../object/array.ts";
import { rubyError } from "../../object/errors.ts";
import { getInstanceVariable, setInstanceVariable } from "../../object/instance-variables.ts";
import type { Result, Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { loadConstant } from "../../vm/constants.ts";
import { respondsTo, toStr } from "../../vm/conversion.ts";
import type { Library } from "../../vm/library.ts";
import { type Nested, runNested } from "../../vm/nested.ts";
import * as param from "../../vm/parameters.ts";
import { indentContinuations } from "./continuation.ts";
import { BLOCK, FLOW, Style } from "./node.ts";
import { type Problem, describeProblem } from "./problems.ts";

const SCALAR_STYLES = {
  PLAIN: Style.Plain,
  QUOTE_SINGLE: Style.SingleQuoted,
  QUOTE_DOUBLE: Style.DoubleQuoted,
  BLOCK_LITERAL: Style.Literal,
  BLOCK_FOLDED: Style.Folded,
};
const ENCODINGS = { ANY: 0, UTF8: 1, UTF16LE: 2, UTF16BE: 3 };
const CONTROL_CHARACTER = /[^\t\n\r\x20-\x7e\x85\xa0-\ufffd]/;

/** Psych gives every scalar its meaning, so the package is asked only for structure. */
const OPTIONS = {
  schema: "failsafe",
  uniqueKeys: false,
  merge: false,
  resolveKnownTags: false,
  prettyErrors: false,
} as const;

/** One fault can hide the next from the parser. */
const MAX_REPAIR_ROUNDS = 16;

function isTooDeep(documents: Document[]): boolean {
  return documents.some(({ errors }) => errors.some(({ code }) => code === "RESOURCE_EXHAUSTION"));
}

function optionalString(text: string | undefined): Value {
  return text === undefined ? null : newString(text);
}

/** Such as the name of a class beyond ASCII. */
function unescapeTag(tag: string): RString {
  const bytes = encodeUtf8(tag).replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return new RString(bytes, UTF_8);
}

/** Tells a Psych handler about the nodes that the `yaml` package has parsed. */
class Events {
  private readonly yaml: ReturnType<typeof loadYaml> = loadYaml();
  private lines: LineCounter = new this.yaml.LineCounter();
  private readonly parser: Value;
  private readonly handler: Value;
  private readonly path: Value;

  constructor(parser: Value, handler: Value, path: Value) {
    this.parser = parser;
    this.handler = handler;
    this.path = path;
  }

  *stream(source: RString): Nested {
    if (!source.isValid) yield* this.fail({ position: 0, problem: "invalid leading UTF-8 octet", context: null });
    const text = source.text;
    if (CONTROL_CHARACTER.test(text))
      yield* this.fail({ position: 0, problem: "control characters are not allowed", context: null });
    const documents = this.parse(text);
    yield* this.event(0, 0, "start_stream", ENCODINGS.UTF8);
    for (const document of documents) {
      const [error] = document.errors;

      if (error !== undefined) yield* this.fail(describeProblem(text, document, error));
      yield this.document(document);
    }
    yield* this.event(text.length, text.length, "end_stream");
    return null;
  }

  /** A text that is still faulty after its repairs is reported as it was written. */
  private parse(text: string): Document.Parsed[] {
    const isSound = (parsed: Document[]): boolean => parsed.every(({ errors }) => errors.length === 0);
    const original = this.parseLeniently(text, this.lines);
    let documents = original;
    for (let round = 0; round < MAX_REPAIR_ROUNDS && !isSound(documents) && !isTooDeep(documents); round++) {
      const repaired = indentContinuations(text, documents);
      if (repaired === text) break;
      const lineCounter = new this.yaml.LineCounter();
      documents = this.parseLeniently((text = repaired), lineCounter);
      if (isSound(documents)) this.lines = lineCounter;
    }
    if (isTooDeep(documents)) throw rubyError("SystemStackError", "stack level too deep");
    return isSound(documents) ? documents : original;
  }

  /** libyaml needs no space between a closing bracket or quote and a comment. */
  private parseLeniently(text: string, lineCounter: LineCounter): Document.Parsed[] {
    const documents = this.yaml.parseAllDocuments(text, { ...OPTIONS, lineCounter });
    for (const document of documents) {
      document.errors = document.errors.filter(({ message }) => !message.startsWith("Comments must be separated"));
    }
    return documents;
  }

  private *fail({ position, problem, context }: Problem): Task<never> {
    const { line, col } = this.lines.linePos(position);
    const errorClass = (yield* loadConstant([moduleNamed("Psych")], "SyntaxError"))!.value;
    const place = line === 0 ? [1, 1] : [line, col];
    throw yield send(
      errorClass,
      "new",
      this.path,
      ...place,
      0,
      newString(problem),
      optionalString(context ?? undefined),
    );
  }

  private *event(start: number, end: number, name: string, ...args: Value[]): Generator<Result, void, Value> {
    const from = this.lines.linePos(start);
    const to = this.lines.linePos(end);
    setInstanceVariable(this.parser, "%mark", new RArray([end, to.line - 1, to.col - 1]));
    yield send(this.handler, "event_location", from.line - 1, from.col - 1, to.line - 1, to.col - 1);
    yield send(this.handler, name, ...args);
  }

  private *document({ directives, range: [start, , end], contents }: Document.Parsed): Nested {
    const version = new RArray(directives.yaml.explicit ? directives.yaml.version.split(".").map(Number) : []);
    const declared = Object.entries(directives.tags).filter(([handle]) => handle !== "!!");
    const tags = new RArray(declared.map((pair) => new RArray(pair.map(newString))));
    yield* this.event(start, start, "start_document", version, tags, directives.docStart !== true);
    yield this.node(contents, start);
    yield* this.event(end, end, "end_document", !directives.docEnd);
    return null;
  }

  private *node(node: ParsedNode | null, position: number): Nested {
    const { isAlias, isScalar, isSeq } = this.yaml;
    const [start, end] = node?.range ?? [position, position];
    if (isAlias(node)) {
      yield* this.event(start, end, "alias", newString(node.source));
      return null;
    }
    const properties = [optionalString(node?.anchor), node?.tag === undefined ? null : unescapeTag(node.tag)];
    const untagged = node?.tag === undefined;
    if (node === null || isScalar(node)) {
      const style = SCALAR_STYLES[node?.type ?? "PLAIN"];
      const plain = (untagged && style === Style.Plain) || node?.tag === "!";
      yield* this.event(
        start,
        end,
        "scalar",
        newString(node?.source ?? ""),
        ...properties,
        plain,
        untagged && !plain,
        style,
      );
      return null;
    }
    const kind = isSeq(node) ? "sequence" : "mapping";
    yield* this.event(start, start, `start_${kind}`, ...properties, untagged, node.flow ? FLOW : BLOCK);
    if (isSeq(node)) {
      for (const item of node.items) yield this.node(item, start);
    } else {
      for (const { key, value } of node.items) {
        yield this.node(key, start);
        yield this.node(value, key?.range[1] ?? start);
      }
    }
    yield* this.event(end, end, `end_${kind}`);
    return null;
  }
}

export function declareParser(library: Library): void {
  const parser = library.class("Psych::Parser");
  for (const [name, value] of Object.entries(ENCODINGS)) parser.constant(name, () => value);

  parser.privateMethod(
    "_native_parse",
    [param.value, param.value, param.value],
    function* (self, handler, input, path) {
      const given = yield* toStr((yield* respondsTo(input, "read")) ? yield send(input, "read") : input);
      const source = given.encoding === BINARY || given.encoding === US_ASCII ? new RString(given.bytes, UTF_8) : given;
      yield* runNested(new Events(self, handler, path).stream(source));
      return self;
    },
  );

  parser.method("mark", [], function* (self) {
    const fields = (getInstanceVariable(self, "%mark") as RArray | undefined)?.elements ?? [0, 0, 0];
    return yield send((yield* loadConstant([moduleNamed("Psych::Parser")], "Mark"))!.value, "new", ...fields);
  });
}
