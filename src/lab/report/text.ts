/** Three significant digits, and the unit. */
export function duration(milliseconds: number): string {
  if (milliseconds === 0) return "0";
  const [value, unit] =
    milliseconds >= 999.5
      ? [milliseconds / 1000, "s"]
      : milliseconds >= 0.9995
        ? [milliseconds, "ms"]
        : [milliseconds * 1000, "µs"];
  return `${value.toFixed(value >= 99.95 ? 0 : value >= 9.995 || unit === "µs" ? 1 : 2)} ${unit}`;
}

export function percent(part: number, whole: number): string {
  return `${whole === 0 ? 0 : Math.round((100 * part) / whole)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A name must not move a terminal's cursor. */
export function printable(text: string): string {
  return text.replace(/[\0-\x1f\x7f-\x9f]/g, "?");
}

export function shortened(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1)}…`;
}

/** `alignments` has "l" or "r" for each column. Columns beyond it go to the right. */
export function table(rows: readonly (readonly string[])[], alignments: string): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const pad = (cell: string, column: number): string =>
    alignments[column] === "l" ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

export function wrapped(text: string, width: number, indent: string): string[] {
  const lines = text.match(new RegExp(`\\S(.{0,${width - indent.length - 1}}(?= |$)|\\S*)`, "gs")) ?? [];
  return lines.map((line, index) => (index === 0 ? line : indent + line));
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join("");
}
