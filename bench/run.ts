// Times rutile beside CRuby with YJIT. docs/development.md describes the method.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { filesUnder, RUTILE } from "../scripts/paths.ts";
import { exitOnInterrupt, run } from "../scripts/subprocess.ts";

const USAGE = `usage: npm run bench -- --ruby PATH [filters] [options]
  filters        run only the benchmarks whose GROUP/NAME contains one
  --scale N      multiplies the work (default: 3)
  --via NAME     how rutile runs it: command, embedding or ractor (default: command)
  --runs N       timed runs of each, whose median counts (default: 3)
  --timeout N    seconds allowed for each run (default: 300)`;

/** GNU time, which reports peak memory. */
const TIME = "/usr/bin/time";
const TASKSET = "/usr/bin/taskset";

/** The peak megabytes allowed to each benchmark that CRuby cannot run at full size. Each checks its own result. */
const MEMORY_BUDGETS: Readonly<Record<string, number>> = {
  "scale/blocked_threads.rb": 400,
  "scale/suspended_fibers.rb": 1000,
  "scale/thread_connections.rb": 400,
  "scale/fiber_connections.rb": 400,
};

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    ruby: { type: "string" },
    scale: { type: "string", default: "3" },
    via: { type: "string", default: "command" },
    runs: { type: "string", default: "3" },
    timeout: { type: "string", default: "300" },
  },
});

const INTERFACES: Readonly<Record<string, readonly string[] | undefined>> = {
  command: [RUTILE],
  embedding: [process.execPath, join(import.meta.dirname, "via/embedding.mjs")],
  ractor: [RUTILE, join(import.meta.dirname, "via/ractor.rb")],
};

/** CRuby's modes are tried on this share of the work. */
const TRIAL_SHARE = 0.1;

interface Mode {
  readonly name: string;
  readonly command: readonly string[];
  readonly env?: Record<string, string>;
}

interface Sample {
  readonly seconds: number;
  readonly megabytes: number;
  /** Null if the run failed. */
  readonly output: string | null;
}

/** CRuby's speed with threads depends heavily on these, so each benchmark is held to its fastest. */
function referenceModes(ruby: string): Mode[] {
  const placements = [{ name: "yjit", command: [ruby, "--yjit"] }];
  if (existsSync(TASKSET)) placements.push({ name: "yjit, one core", command: [TASKSET, "-c", "0", ruby, "--yjit"] });
  return placements.flatMap((mode) => [mode, { ...mode, name: `${mode.name}, M:N`, env: { RUBY_MN_THREADS: "1" } }]);
}

async function sample(
  { command, env }: Mode,
  file: string,
  scale: number = Number(options.scale),
  timeoutSeconds = Number(options.timeout),
): Promise<Sample> {
  const path = join(import.meta.dirname, file);
  const timed = process.platform === "linux" && existsSync(TIME) ? [TIME, "-f", "%M"] : [];
  const result = await run([...timed, ...command, path, String(scale)], {
    cwd: dirname(path),
    env,
    timeoutSeconds,
  });
  const megabytes = Number(/(\d+)\n$/.exec(result.stderr)?.[1]) / 1024;
  return { seconds: result.seconds, megabytes, output: result.status === 0 ? result.stdout : null };
}

async function fastestMode(modes: readonly Mode[], file: string): Promise<Mode> {
  let best = { mode: modes[0], seconds: Number(options.timeout) };
  for (const mode of modes) {
    const { seconds, output } = await sample(mode, file, Number(options.scale) * TRIAL_SHARE, best.seconds);
    if (output !== null && seconds < best.seconds) best = { mode, seconds };
  }
  return best.mode;
}

function median(samples: readonly Sample[]): Sample {
  return samples.toSorted((left, right) => left.seconds - right.seconds)[samples.length >> 1];
}

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(32) + cells.map((cell, index) => (index < 5 ? cell.padStart(10) : `  ${cell}`)).join(""));
}

/** Returns how many times faster rutile is, or NaN if its output is wrong. */
async function compare(modes: readonly Mode[], file: string): Promise<number> {
  const name = file.replace(/\.rb$/, "");
  const reference = await fastestMode(modes, file);
  const theirs: Sample[] = [];
  const ours: Sample[] = [];
  for (let round = 0; round < Number(options.runs); round++) {
    theirs.push(await sample(reference, file));
    ours.push(await sample({ name: "rutile", command: INTERFACES[options.via]! }, file));
  }
  const recorded = (): string => readFileSync(join(import.meta.dirname, `${name}.out`), "utf8");
  const checksum = Number(options.scale) === 1 ? recorded() : theirs[0].output;
  const isRight = ours.every(({ output }) => output !== null && output === checksum);
  const pair = [median(theirs), median(ours)];
  const ratio = isRight ? pair[0].seconds / pair[1].seconds : NaN;
  const seconds = pair.map((each) => each.seconds.toFixed(2));
  const memory = pair.map(({ megabytes }) => (Number.isNaN(megabytes) ? "-" : megabytes.toFixed(0)));
  printRow(name, ...seconds, isRight ? `${ratio.toFixed(2)}x` : "WRONG", ...memory, reference.name);
  return ratio;
}

async function checkBudget(file: string): Promise<void> {
  const { seconds, megabytes, output } = await sample({ name: "rutile", command: [RUTILE] }, file, 1);
  const verdict = output === null ? "WRONG" : megabytes > MEMORY_BUDGETS[file] ? "OVER" : "";
  const budget = `at most ${MEMORY_BUDGETS[file]} MB`;
  printRow(file.replace(/\.rb$/, ""), "", seconds.toFixed(2), verdict, "", megabytes.toFixed(0), budget);
  if (verdict !== "") process.exitCode = 1;
}

if (options.ruby === undefined || INTERFACES[options.via] === undefined) {
  console.error(USAGE);
  process.exit(2);
}
exitOnInterrupt();
printRow("", "CRuby s", "rutile s", "ratio", "CRuby MB", "rutile MB", "CRuby's mode");
const groups = new Map<string, number[]>();
for (const file of filesUnder(import.meta.dirname, ".rb")) {
  if (filters.length > 0 && !filters.some((filter) => file.includes(filter))) continue;
  if (file in MEMORY_BUDGETS) await checkBudget(file);
  if (/^(scale|methods|via)\//.test(file)) continue;
  const ratio = await compare(referenceModes(options.ruby), file);
  groups.set(dirname(file), [...(groups.get(dirname(file)) ?? []), ratio]);
}
for (const [group, ratios] of groups) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  printRow(`${group} (geometric mean)`, "", "", Number.isNaN(mean) ? "WRONG" : `${mean.toFixed(2)}x`);
  if (Number.isNaN(mean)) process.exitCode = 1;
}
