import type { Parameters } from "../bytecode/sequence.ts";
import { type RSymbol, symbol } from "./symbol.ts";

/** Direct calls are tracked in a bit mask, for up to this many arguments. */
export const MAX_DIRECT_ARGUMENTS = 29;

function countsBetween(low: number, high: number): number {
  let mask = 0;
  for (let count = low; count <= Math.min(high, MAX_DIRECT_ARGUMENTS); count++) mask |= 1 << count;
  return mask;
}

/**
 * How a body takes its arguments: one JavaScript argument per parameter, in the order
 *
 *   lead... optional... rest post... keywords... keywordRest
 *
 * with `undefined` for an optional parameter, an optional keyword or a keyword rest that was not given.
 * The rest is an RArray for Ruby code and a plain array for a builtin. Both it and the keyword rest are fresh.
 */
export class Signature {
  readonly lead: number;
  readonly optional: number;
  readonly rest: boolean;
  readonly post: number;
  readonly keywords: readonly RSymbol[];
  readonly requiredKeywords: number;
  readonly keywordRest: Parameters["keywordRest"];
  readonly native: boolean;
  readonly takesKeywords: boolean;
  readonly slotCount: number;
  /** Whether every parameter is sure to get an argument, keywords aside. */
  readonly isSimple: boolean;
  /** Whether a proc spreads a lone Array over these parameters. */
  readonly spreads: boolean;
  /** Whether a rest is the only parameter. */
  readonly onlyCollects: boolean;
  /** Bit `n` is set when `n` positional arguments can be passed to a method or lambda just as they are. */
  readonly directCounts: number;
  /** The same for a proc, which drops extra arguments. */
  readonly procDirectCounts: number;
  ruby2Keywords: boolean = false;

  constructor(parameters: Parameters, native: boolean) {
    const { lead, optional, rest, post, keywords, requiredKeywords, keywordRest } = parameters;
    this.lead = lead;
    this.optional = optional;
    this.rest = rest;
    this.post = post;
    this.keywords = keywords.map(symbol);
    this.requiredKeywords = requiredKeywords;
    this.keywordRest = keywordRest;
    this.native = native;
    this.takesKeywords = keywords.length > 0 || keywordRest === "collected";
    const positional = lead + optional + post;
    this.slotCount = positional + Number(rest) + keywords.length + Number(keywordRest === "collected");
    this.isSimple = optional === 0 && keywordRest !== "collected" && !parameters.block;
    this.onlyCollects = rest && this.slotCount === 1;
    this.spreads = parameters.trailingComma || positional > 1 || (lead + post === 1 && rest);

    const direct = !rest && post === 0 && requiredKeywords === 0;
    this.directCounts = direct ? countsBetween(lead, positional) : 0;
    const procCounts = direct && !this.takesKeywords ? countsBetween(lead, Infinity) : this.directCounts;
    this.procDirectCounts = this.spreads ? procCounts & ~0b10 : procCounts;
  }

  /** As Method#arity gives it. */
  get arity(): number {
    const required = this.lead + this.post;
    if (this.optional > 0 || this.rest) return this.native ? -1 : -(required + 1 + Number(this.requiredKeywords > 0));
    if (this.requiredKeywords > 0) return required + 1;
    if (this.takesKeywords) return this.native ? -1 : -(required + 1);
    return required;
  }
}
