import { type Encoding, US_ASCII } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import { Engine } from "./engine.ts";
import { parse } from "./parser.ts";
import { isCapture, type Node, someNode, SYNTAX_OPTIONS, type Tree } from "./tree.ts";

/** The cache is emptied when it holds this many patterns. */
const MAX_CACHED = 2000;

const cache = new Map<string, Pattern>();

/** Throws a PatternError if the source is not a pattern. */
export function compilePattern(source: ByteString, encoding: Encoding, options: number): Pattern {
  const key = String.fromCharCode(encoding.index, options & SYNTAX_OPTIONS) + source;
  let pattern = cache.get(key);
  if (pattern === undefined) {
    pattern = new Pattern(parse(source, encoding, options));
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(key, pattern);
  }
  return pattern;
}

/** A parsed pattern. It is compiled for each encoding on first use, and holds nothing that belongs to a VM. */
export class Pattern {
  /** Includes the whole match. */
  readonly groupCount: number;
  /** What it matches can depend on the text before the start of the match. */
  readonly looksBack: boolean;
  private ascii: Engine | null = null;
  private readonly engines: (Engine | undefined)[] = [];

  constructor(readonly tree: Tree) {
    this.groupCount = tree.groups.length;
    this.looksBack = someNode(tree.root, looksBack);
  }

  /** For subjects that are all ASCII, in any encoding that extends it. */
  get asciiEngine(): Engine {
    return (this.ascii ??= new Engine(this.tree, US_ASCII));
  }

  engineFor(encoding: Encoding): Engine {
    return (this.engines[encoding.index] ??= new Engine(this.tree, encoding));
  }

  /** CRuby's answer to `Regexp.linear_time?`. */
  get isLinearTime(): boolean {
    const capturesAhead = (node: Node): boolean => node.type === "look" && !node.behind && someNode(node, isCapture);
    return !someNode(this.tree.root, (node) => "to" in node || node.type === "absent" || capturesAhead(node));
  }
}

function looksBack(node: Node): boolean {
  if (node.type === "anchor") return node.anchor === "start" || node.anchor === "lineStart";
  return node.type === "boundary" || (node.type === "look" && node.behind);
}
