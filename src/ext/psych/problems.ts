import type { Document, YAMLError, YAMLMap, YAMLSeq } from "yaml";
import { loadYaml } from "../../host/yaml.ts";

/** A syntax error as libyaml words it. `position` is where the construct named by `context` starts. */
export interface Problem {
  readonly position: number;
  readonly problem: string;
  readonly context: string | null;
}

function columnAt(text: string, position: number): number {
  return position - text.lastIndexOf("\n", position - 1) - 1;
}

/** The innermost collection that was still open at `position`. A line that is indented less closes a block. */
function enclosing(text: string, document: Document, position: number, flow: boolean): YAMLMap | YAMLSeq | undefined {
  let found: YAMLMap | YAMLSeq | undefined;
  const column = columnAt(text, position) + /^ */.exec(text.slice(position))![0].length;
  loadYaml().visit(document, {
    Collection(_, node) {
      const [start, end] = node.range!;
      if (
        start < position &&
        position <= end &&
        (node.flow ?? false) === flow &&
        (flow || columnAt(text, start) <= column)
      )
        found = node;
    },
  });
  return found;
}

export function describeProblem(
  text: string,
  document: Document,
  { code, message, pos: [position] }: YAMLError,
): Problem {
  const lineStart = text.lastIndexOf("\n", position - 1) + 1;
  if (code === "BAD_DQ_ESCAPE" || (message.includes("closing") && message.includes("quote"))) {
    let start = position;
    loadYaml().visit(document, { Scalar: (_, { range }) => void (range![0] < position && (start = range![0])) });
    return code === "BAD_DQ_ESCAPE"
      ? { position: start, problem: "found unknown escape character", context: "while parsing a quoted scalar" }
      : { position: start, problem: "found unexpected end of stream", context: "while scanning a quoted scalar" };
  }
  if (code === "TAB_AS_INDENT" || code === "BAD_SCALAR_START") {
    return {
      position,
      problem: "found character that cannot start any token",
      context: "while scanning for the next token",
    };
  }
  if (code === "BLOCK_AS_IMPLICIT_KEY" && message.includes("Nested mappings")) {
    return {
      position: text.indexOf(":", position),
      problem: "mapping values are not allowed in this context",
      context: null,
    };
  }
  if (message.includes("Implicit map keys need to be followed") || code === "MULTILINE_IMPLICIT_KEY") {
    const indentation = /^ */.exec(text.slice(lineStart, position))![0].length;
    if (indentation === 0 || code !== "MULTILINE_IMPLICIT_KEY") {
      return { position, problem: "could not find expected ':'", context: "while scanning a simple key" };
    }
  }
  const { isSeq } = loadYaml();
  const flow = enclosing(text, document, position, true);
  if (flow !== undefined && /flow/i.test(message)) {
    const [closer, kind] = isSeq(flow) ? ["]", "sequence"] : ["}", "mapping"];
    return {
      position: flow.range![0],
      problem: `did not find expected ',' or '${closer}'`,
      context: `while parsing a flow ${kind}`,
    };
  }
  const block =
    enclosing(text, document, position, false) ??
    (loadYaml().isCollection(document.contents) ? document.contents : undefined);
  if (block === undefined || block.flow === true) return { position, problem: message, context: null };
  const [expected, kind] = isSeq(block) ? ["'-' indicator", "collection"] : ["key", "mapping"];
  return {
    position: block.range![0],
    problem: `did not find expected ${expected}`,
    context: `while parsing a block ${kind}`,
  };
}
