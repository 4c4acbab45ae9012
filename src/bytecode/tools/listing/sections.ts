import type { Span } from "../../bytecode.ts";
import { ListingError } from "./cursor.ts";

// Splits a listing into its bodies. Those under a catch table's entry are indented by "| ".

export interface Line {
  readonly number: number;
  text: string;
}

export interface CatchLine extends Line {
  /** The entry's own body, and then those inside that. */
  readonly sections: Section[];
}

export interface Section {
  readonly line: number;
  readonly label: string;
  readonly path: string | null;
  readonly firstLine: number;
  readonly span: Span;
  readonly catchLines: CatchLine[];
  /** The local table's heading and entries, and any keyword defaults. */
  readonly table: Line[];
  readonly code: Line[];
}

const MAX_REGEXP_LINES = 1000;
const HEADER =
  /^== disasm: #<ISeq:(.*?(?:[+\-~!]@)?)(?:@(.*):(-?\d+)(?: \((-?\d+),(-?\d+)\)-\((-?\d+),(-?\d+)\))?)?>\s*$/;

function newSection(line: number, text: string): Section {
  const header = HEADER.exec(text);
  if (header === null) throw new ListingError(line, "expected a heading such as == disasm: #<ISeq:name@file.rb:1>");
  const [, label, path = null, firstLine = "1", ...positions] = header;
  const span = positions.map((position) => Number(position ?? 0)) as unknown as Span;
  return { line, label, path, firstLine: Number(firstLine), span, catchLines: [], table: [], code: [] };
}

/** `isUnfinished` says whether an instruction ends inside a regexp. */
export function readSections(listing: string, isUnfinished: (line: Line) => boolean): Section[] {
  const outermost: Section[] = [];
  /** The latest section at each depth of indentation. */
  const open: Section[] = [];
  const start = (depth: number, number: number, text: string): Section => {
    const group = depth === 0 ? outermost : open[depth - 1]?.catchLines.at(-1)?.sections;
    if (group === undefined) throw new ListingError(number, "an indented body must follow an entry of a catch table");
    open.length = depth;
    return open[open.push(group[group.push(newSection(number, text)) - 1]) - 1];
  };
  const lines = listing.replace(/^\uFEFF/, "").split(/\r?\n/);
  for (let index = 0; index < lines.length;) {
    const indent = /^(?:\| ?)*/.exec(lines[index])![0];
    const text = lines[index].slice(indent.length).trimStart();
    const line = { number: ++index, text };
    const depth = indent.split("|").length - 1;
    if (/^(?:$|#|-{4}|== catch table)/.test(text)) continue;
    if (text.startsWith("==")) {
      start(depth, line.number, text);
      continue;
    }
    // A listing that is written by hand needs no heading for its main body.
    if (outermost.length === 0) start(0, line.number, "== disasm: #<ISeq:<main>>");
    const isCatchLine = text.startsWith("catch type:");
    const section = open[isCatchLine ? Math.max(depth - 1, 0) : depth];
    if (section === undefined) throw new ListingError(line.number, "this line is indented, but belongs to no body");
    if (isCatchLine) section.catchLines.push({ ...line, sections: [] });
    else if (/^(?:local table|\[|keyword defaults|keywords forbidden)/.test(text)) section.table.push(line);
    else {
      const limit = Math.min(index + MAX_REGEXP_LINES, lines.length);
      while (index < limit && line.text.includes("/") && isUnfinished(line)) line.text += `\n${lines[index++]}`;
      section.code.push(line);
    }
  }
  if (outermost.length === 0) throw new ListingError(1, "the listing is empty");
  return outermost;
}
