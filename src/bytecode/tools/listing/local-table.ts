import { type BytecodeKind, firstKeywordIndex, isHandler } from "../../bytecode.ts";
import type { Literal } from "../../literal.ts";
import { NO_PARAMETERS, type Parameters } from "../../sequence.ts";
import type { Runtime } from "../runtime.ts";
import { Cursor, ListingError } from "./cursor.ts";
import type { Line } from "./sections.ts";

export interface LocalTable {
  readonly locals: string[];
  readonly parameters: Parameters;
  /** Where the code of each optional parameter starts, as it is written. */
  readonly optionalOffsets: readonly string[];
  readonly keywordDefaults: (readonly [keyword: number, value: Literal])[];
}

const ENTRY = /\[\s*\d+\]\s*([^\s@]+)@(\d+)(?:<(\w+)(?:=(\w+))?>)?[\s|]*/y;

export function localNamed(written: string): string {
  return written === '"<it>"' ? "%it" : written === "?" ? "%hidden" : written.replace(/^"(.*)"$/, "$1");
}

function readDefaults(cursor: Cursor, { keywords, requiredKeywords }: Parameters): LocalTable["keywordDefaults"] {
  cursor.take(/keyword defaults\s*/y, "keyword defaults");
  const pairs = cursor.pairs();
  return pairs.flatMap((key, index) => {
    if (index % 2 === 1) return [];
    const position = typeof key === "object" && key?.kind === "symbol" ? keywords.indexOf(key.name) : -1;
    if (position < requiredKeywords) throw new ListingError(cursor.line, "only an optional keyword can have a default");
    return [[position - requiredKeywords, pairs[index + 1]]];
  });
}

/** The entries' marks give the parameters. Only the number of keywords comes from the heading. */
export function readLocalTable(lines: readonly Line[], kind: BytecodeKind, runtime: Runtime): LocalTable {
  const entries: { name: string; role: string; offset: string }[] = [];
  for (const { text, number } of lines.filter((line) => line.text.startsWith("["))) {
    for (const cursor = new Cursor(text, number, runtime); !cursor.isAtEnd;) {
      const [, name, index, role = "", offset] = cursor.take(ENTRY, "a local such as [ 1] name@0");
      if (Number(index) !== entries.length) throw new ListingError(number, `expected ${name}@${entries.length}`);
      entries.push({ name: localNamed(name), role, offset });
    }
  }
  const locals = entries.length === 0 && isHandler(kind) ? ["$!"] : entries.map(({ name }) => name);
  const having = (role: string): typeof entries => entries.filter((entry) => entry.role.endsWith(role));
  const heading = lines.find(({ text }) => text.startsWith("local table"));
  const [, keywordCount = 0, required = 0] = /kw: (\d+)@(\d+)/.exec(heading?.text ?? "") ?? [];
  const positional = {
    ...NO_PARAMETERS,
    lead: having("Arg").length,
    optional: having("Opt").length,
    rest: having("Rest").length > 0,
    post: having("Post").length,
  };
  const first = firstKeywordIndex(positional);
  const keywords = locals.slice(first, first + Number(keywordCount));
  if (keywords.length > 0 && locals[first + keywords.length] === "%hidden")
    locals[first + keywords.length] = "%keywords";
  const isLone = kind === "block" && first === 1 && keywords.length === 0;
  const parameters: Parameters = {
    ...positional,
    keywords,
    requiredKeywords: Number(required),
    keywordRest:
      having("Kwrest").length > 0
        ? "collected"
        : lines.some(({ text }) => text.startsWith("keywords forbidden"))
          ? "forbidden"
          : "none",
    block: having("Block").length > 0,
    // The one parameter of a `for` is not marked ambiguous either.
    trailingComma: isLone && entries[0].role === "Arg" && locals[0] !== "%hidden",
  };
  if (isLone && entries[0].role === "Arg" && !parameters.trailingComma) locals[0] = "%for";
  const defaults = lines.find(({ text }) => text.startsWith("keyword defaults"));
  return {
    locals,
    parameters,
    optionalOffsets: having("Opt").map(({ offset }) => offset ?? "0"),
    keywordDefaults: defaults ? readDefaults(new Cursor(defaults.text, defaults.number, runtime), parameters) : [],
  };
}
