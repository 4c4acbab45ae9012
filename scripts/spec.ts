// Prints the share of the examples passing on CRuby that pass on rutile, for each folder of ruby/spec.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CACHE, filesUnder, RUTILE } from "./paths.ts";
import { type FileResult, runSpecFiles } from "./spec/mspec.ts";
import { exitOnInterrupt, run } from "./subprocess.ts";

const USAGE = `usage: npm run spec -- DIR [folders or files] [options]
  DIR              holds checkouts named spec and mspec
  --ruby PATH      the CRuby to compare with (default: $CRUBY, or ruby)
  --failures       show each failure
  --files          show each file that is not passed in full
  --flags=FLAGS    extra options for rutile, such as --flags=--disable-jit
  --together N     run up to N files of a folder in one process, which is much faster (default: 1)
  --jobs N         files to run at once (default: 1)
  --timeout N      seconds allowed for each file (default: 60)`;

const DEFAULT_FOLDERS = ["language", "core", "library", "command_line"];
/** The libraries can look up or contact other hosts, and the files of `core/process` can act on other processes. */
const LEFT_OUT =
  /^((security|optional|library\/(resolv|net-ftp|open-uri))\/|core\/process\/(kill|detach|setpriority)_spec)/;
const FAILURE_LINES = 6;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ruby: { type: "string", default: process.env.CRUBY ?? "ruby" },
    failures: { type: "boolean", default: false },
    files: { type: "boolean", default: false },
    flags: { type: "string", default: "" },
    together: { type: "string", default: "1" },
    jobs: { type: "string", default: "1" },
    timeout: { type: "string", default: "60" },
  },
});

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const checkout = resolve(positionals[0] ?? "");
const specs = join(checkout, "spec");
if (!existsSync(join(checkout, "mspec/bin/mspec-run"))) fail(USAGE);
const reference = await run([options.ruby, "-v"], { cwd: specs, timeoutSeconds: 10 }).catch(() =>
  fail(`Cannot run ${options.ruby}. Give a CRuby with --ruby PATH.`),
);

function specFiles(target: string): string[] {
  const path = relative(specs, resolve(specs, target));
  if (!existsSync(join(specs, path))) fail(`There is no ${path} in ${specs}.`);
  return path.endsWith(".rb") ? [path] : filesUnder(join(specs, path), "_spec.rb").map((file) => join(path, file));
}

async function referenceResult(files: readonly string[]): Promise<FileResult> {
  const key = createHash("sha256")
    .update(reference.stdout + files.join())
    .update(Buffer.concat(files.map((file) => readFileSync(join(specs, file)))))
    .digest("hex");
  const cached = join(CACHE, "spec", `${key}.json`);
  if (existsSync(cached)) return JSON.parse(readFileSync(cached, "utf8")) as FileResult;
  const result = await runSpecFiles([options.ruby], checkout, files, Math.max(120, Number(options.timeout)));
  mkdirSync(join(CACHE, "spec"), { recursive: true });
  writeFileSync(cached, JSON.stringify(result));
  return result;
}

/** Several examples can share a description, and mspec lists a skipped one as passed. */
function countPassed(expected: FileResult, actual: FileResult): number {
  const remaining = [...actual.passed];
  const common = expected.passed.filter(
    (name) => remaining.includes(name) && remaining.splice(remaining.indexOf(name), 1),
  );
  return Math.max(0, common.length - Math.max(expected.skipped, actual.skipped));
}

function printShare(name: string, passed: number, total: number): void {
  const percent = total === 0 ? "-" : `${((100 * passed) / total).toFixed(1)}%`;
  console.log(`${name.padEnd(48)} ${`${passed}/${total}`.padStart(13)} ${percent.padStart(7)}`);
}

const folders = new Map<string, { passed: number; total: number }>();

async function measure(files: readonly string[]): Promise<void> {
  const [file] = files;
  const expected = await referenceResult(files);
  const rutile = [RUTILE, ...options.flags.split(" ").filter(Boolean)];
  const actual = await runSpecFiles(rutile, checkout, files, Number(options.timeout));
  if (files.length > 1 && (actual.crashed || expected.crashed)) {
    const half = files.length >> 1;
    await measure(files.slice(0, half));
    return measure(files.slice(half));
  }
  const passed = countPassed(expected, actual);
  const total = expected.passed.length - expected.skipped;
  const parts = file.split("/").slice(0, -1);
  for (const folder of new Set([parts.slice(0, 1).join("/"), parts.slice(0, 2).join("/")])) {
    const sum = folders.get(folder) ?? { passed: 0, total: 0 };
    folders.set(folder, { passed: sum.passed + passed, total: sum.total + total });
  }
  if (passed === total) return;
  if (options.files || options.failures) printShare(files.length > 1 ? `${file}...` : file, passed, total);
  for (const failure of options.failures ? actual.failures : []) {
    console.log(failure.split("\n", FAILURE_LINES).join("\n    ").replace(/^/, "  "));
  }
}

exitOnInterrupt();
const targets = positionals.length > 1 ? positionals.slice(1) : DEFAULT_FOLDERS;
const queue: string[][] = [];
for (const file of targets.flatMap(specFiles).filter((path) => !LEFT_OUT.test(path))) {
  const batch = queue.at(-1);
  if (batch && batch.length < Number(options.together) && dirname(batch[0]) === dirname(file)) batch.push(file);
  else queue.push([file]);
}
await Promise.all(
  Array.from({ length: Number(options.jobs) }, async () => {
    while (queue.length > 0) await measure(queue.shift()!);
  }),
);
for (const name of [...folders.keys()].sort()) printShare(name, folders.get(name)!.passed, folders.get(name)!.total);
