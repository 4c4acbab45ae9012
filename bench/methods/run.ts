// Times common methods on rutile and on CRuby with YJIT, and lists the worst. measure.rb describes the tables.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { CACHE, filesUnder, RUTILE } from "../../scripts/paths.ts";
import { exitOnInterrupt, run } from "../../scripts/subprocess.ts";

const USAGE = `usage: npm run bench:methods -- --ruby PATH [filters] [options]
  filters        time only the lines whose TABLE/LABEL contains one, such as hash/ or Array#sort
  --time N       milliseconds of CPU for each method and size, at least (default: 20)
  --worst N      how many of the worst to list (default: 30)
  --reuse        take CRuby's times from the last run that had them`;

const TABLES = join(import.meta.dirname, "tables");
/** Otherwise a timing would depend on whether a core is free for V8's compiler. */
const OUR_COMMAND = [process.execPath, "--no-concurrent-recompilation", RUTILE];
/** No common method may be more than this many times slower than CRuby's. */
const TOLERATED = 3;

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    ruby: { type: "string" },
    time: { type: "string", default: "20" },
    worst: { type: "string", default: "30" },
    reuse: { type: "boolean", default: false },
  },
});

interface Timing {
  readonly label: string;
  readonly size: string;
  readonly nanoseconds: number;
  readonly checksum: string;
}

interface Row {
  readonly label: string;
  readonly cells: readonly string[];
  /** At each size, how many times faster rutile is. Zero if its value is wrong. */
  readonly ratios: readonly number[];
}

/** A line of a table, as `TABLE/LABEL` and as written. */
type Line = readonly [name: string, text: string];

function chosenLines(table: string): Line[] {
  const lines = readFileSync(join(TABLES, table), "utf8").split("\n__END__\n")[1].split("\n");
  return lines
    .filter((text) => /^[^#\s]/.test(text))
    .map((text): Line => [`${basename(table, ".rb")}/${text.split("  ")[0]}`, text])
    .filter(([name]) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
}

async function measure(ruby: readonly string[], table: string, lines: readonly Line[]): Promise<Timing[][]> {
  if (lines.length === 0) return [];
  const labels = lines.map(([name]) => name.slice(name.indexOf("/") + 1));
  const command = [...ruby, join(import.meta.dirname, "measure.rb"), table, options.time, ...labels];
  const result = await run(command, { cwd: TABLES, timeoutSeconds: 900 }).catch(() => null);
  if (result?.status !== 0) {
    console.error(
      result === null ? `Cannot run ${ruby[0]}.` : `${ruby.join(" ")} failed on ${table}:\n${result.stderr}`,
    );
    process.exit(2);
  }
  const timings = result.stdout
    .split("\n")
    .map((row) => row.split("\t"))
    .map(([label, size, nanoseconds, checksum]) => ({ label, size, nanoseconds: Number(nanoseconds), checksum }));
  return labels.map((label) => timings.filter((timing) => timing.label === label));
}

async function referenceTimings(ruby: string, table: string, lines: readonly Line[]): Promise<Timing[][]> {
  const path = join(CACHE, `methods-${basename(table, ".rb")}.json`);
  const saved = (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {}) as Record<string, Timing[]>;
  const needed = lines.filter(([, text]) => !(options.reuse && text in saved));
  (await measure([ruby, "--yjit"], table, needed)).forEach((timings, index) => (saved[needed[index][1]] = timings));
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, JSON.stringify(saved));
  return lines.map(([, text]) => saved[text]);
}

function duration(nanoseconds: number): string {
  if (nanoseconds < 10_000) return `${nanoseconds.toFixed(0)} ns`;
  return nanoseconds < 10_000_000 ? `${(nanoseconds / 1e3).toFixed(0)} us` : `${(nanoseconds / 1e6).toFixed(0)} ms`;
}

function compare(theirs: readonly Timing[], ours: readonly Timing[]): Row {
  const ratios = theirs.map(({ nanoseconds, checksum }, at) =>
    checksum === ours[at].checksum ? nanoseconds / ours[at].nanoseconds : 0,
  );
  const cells = ratios.map((ratio, at) => (ratio ? `${duration(ours[at].nanoseconds)} ${format(ratio)}` : "WRONG"));
  return { label: theirs[0].label, cells, ratios };
}

function format(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`.padStart(5);
}

function print({ label, cells }: Pick<Row, "label" | "cells">): void {
  console.log(label.padEnd(36) + cells.map((cell) => cell.padStart(15)).join(""));
}

function worstOf(row: Row): number {
  return Math.min(...row.ratios);
}

function summarize(name: string, rows: readonly Row[]): void {
  const logs = rows.map(({ ratios }) => ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
  const slow = rows.filter((row) => worstOf(row) < 1 / TOLERATED).length;
  console.log(
    `${name}: ${rows.length} methods, geometric mean ${format(mean)}, ${slow} over ${TOLERATED} times slower`,
  );
}

if (options.ruby === undefined || !(Number(options.time) > 0 && Number(options.worst) >= 0)) {
  console.error(USAGE);
  process.exit(2);
}
exitOnInterrupt();
print({ label: "rutile's time and speed-up at size", cells: ["4", "100", "10,000"] });
const tables = new Map<string, Row[]>();
for (const table of filesUnder(TABLES, ".rb")) {
  const lines = chosenLines(table);
  if (lines.length === 0) continue;
  const theirs = await referenceTimings(options.ruby, table, lines);
  const rows = (await measure(OUR_COMMAND, table, lines)).map((ours, index) => compare(theirs[index], ours));
  rows.forEach(print);
  tables.set(basename(table, ".rb"), rows);
}
const everything = [...tables.values()].flat().sort((left, right) => worstOf(left) - worstOf(right));
if (everything.length === 0) {
  console.error(`No line of a table matches ${filters.join(" or ")}.`);
  process.exit(2);
}
if (everything.length > Number(options.worst)) {
  console.log("\nThe worst:");
  everything.slice(0, Number(options.worst)).forEach(print);
}
console.log();
for (const [name, rows] of tables) summarize(name, rows);
if (tables.size > 1) summarize("all", everything);
if (worstOf(everything[0]) < 1 / TOLERATED) process.exitCode = 1;
