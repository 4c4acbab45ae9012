import type { Diagnostic } from "./parse.ts";
import type { Source } from "./source.ts";

export interface SourceError {
  readonly className: "SyntaxError" | "ArgumentError" | "LoadError" | "SystemStackError";
  readonly message: string;
}

/** A line is cut on a side where it has this many characters beyond its errors. */
const MARGIN = 32;
const SHOWN_AFTER = 30;
/** A file of garbage has an error at nearly every byte. */
const MAX_ERRORS_SHOWN = 1000;

/** The source's lines, with a gutter of line numbers, and each error underlined. */
class Excerpt {
  text = "";
  private readonly source: Source;
  private readonly width: number;

  constructor(source: Source, errors: readonly Diagnostic[]) {
    this.source = source;
    const lines = [errors[0], errors.at(-1)!].map((error) => source.lineAt(error.start));
    this.width = Math.max(...lines.map((line) => String(line).length));
  }

  context(line: number): void {
    if (line >= this.source.firstLine && this.source.lineStart(line) < this.source.bytes.length)
      this.line("  ", line, 0, 0);
  }

  gap(): void {
    this.text += `  ${"~".repeat(this.width + 4)}\n`;
  }

  /** Shows the part of a line around the columns, and returns how far its text was shifted left. */
  line(marker: string, line: number, from: number, to: number): number {
    const characters = this.characters(this.source.lineStart(line), this.source.lineStart(line + 1));
    const cutsEnd = to > 0 && characters.length - to >= MARGIN;
    const cutsStart = from >= MARGIN;
    const shown = characters.slice(cutsStart ? from : 0, cutsEnd ? to + SHOWN_AFTER : undefined).join("");
    const body = `${cutsStart ? "... " : ""}${shown.replace(/\n$/, "")}${cutsEnd ? " ..." : ""}`;
    this.text += `${marker}${String(line).padStart(this.width)} | ${body}\n`;
    return cutsStart ? from - "... ".length : 0;
  }

  columns(error: Diagnostic, line: number): [from: number, to: number] {
    const end = Math.min(error.end, this.source.lineStart(line + 1));
    const from = this.characters(this.source.lineStart(line), error.start).length;
    return [from, from + Math.max(1, this.characters(error.start, end).length)];
  }

  underline(column: number, length: number, message: string): void {
    this.text += `  ${" ".repeat(this.width)} | ${" ".repeat(column)}^${"~".repeat(length - 1)}${message && ` ${message}`}\n`;
  }

  private characters(start: number, end: number): string[] {
    const limit = this.source.bytes.length;
    return Array.from(this.source.slice(Math.min(start, limit), Math.min(Math.max(start, end), limit)).toString());
  }
}

function excerpt(source: Source, errors: readonly Diagnostic[], withMessages: boolean): string {
  const result = new Excerpt(source, errors);
  const lines = errors.map((error) => source.lineAt(error.start));
  let shown = source.firstLine - 1;
  let shift = 0;
  errors.forEach((error, index) => {
    const line = lines[index];
    const [from, to] = result.columns(error, line);
    if (line !== lines[index - 1]) {
      if (index > 0 && line - shown > 3) result.gap();
      for (let before = Math.max(shown + 1, line - 2); before < line; before++) result.context(before);
      const furthest = errors
        .slice(index, lines.lastIndexOf(line) + 1)
        .reduce((left, right) => (right.end > left.end ? right : left));
      shift = result.line("> ", line, from, result.columns(furthest, line)[1]);
    }
    result.underline(from - shift, to - from, withMessages ? error.message : "");
    const next = lines[index + 1] ?? Infinity;
    for (shown = line; shown < line + 2 && shown + 1 < next;) result.context(++shown);
  });
  return result.text;
}

function isReadable(source: Source, error: Diagnostic): boolean {
  const bytes = source.slice(
    source.lineStart(source.lineAt(error.start)),
    source.lineStart(source.lineAt(error.end) + 1),
  );
  return bytes.equals(Buffer.from(bytes.toString()));
}

/** The exception that CRuby raises for these parse errors. */
export function describeErrors(path: string, source: Source, all: readonly Diagnostic[]): SourceError {
  const errors = all.slice(0, MAX_ERRORS_SHOWN);
  const located = (error: Diagnostic, message: string): string => `${path}:${source.lineAt(error.start)}: ${message}`;
  const special = errors.find((error) => error.level > 0);
  if (special?.level === 2) return { className: "LoadError", message: special.message };
  if (special) {
    const shown = isReadable(source, special) ? `\n${excerpt(source, [special], false)}` : "";
    return { className: "ArgumentError", message: located(special, special.message) + shown };
  }
  const heading = located(errors[0], `syntax error${errors.length > 1 ? "s" : ""} found`);
  const byPosition = errors.toReversed().sort((left, right) => left.start - right.start);
  const details = errors.every((error) => isReadable(source, error))
    ? excerpt(source, byPosition, true)
    : errors.map((error) => located(error, error.message)).join("\n");
  return { className: "SyntaxError", message: `${heading}\n${details}` };
}
