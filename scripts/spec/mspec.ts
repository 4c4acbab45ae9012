import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../subprocess.ts";

export interface FileResult {
  /** The descriptions of the examples that passed. */
  readonly passed: readonly string[];
  readonly skipped: number;
  readonly crashed?: true;
  /** mspec's account of each failure, or of why the file did not finish. */
  readonly failures: readonly string[];
}

/** Reads the output of mspec's `specdoc` format. */
function parseReport(report: string): FileResult {
  const [listing, ...failures] = report
    .replace(/\nFinished in [^]*/, "")
    .split(/^\d+\)\n(?=.*\n?.* (?:FAILED|ERROR)$)/m);
  const [examples, skips = ""] = listing.split(/^Skips:\n/m);
  const passed: string[] = [];
  let group = "";
  for (const line of examples.split("\n")) {
    if (!line.startsWith("- ")) group = line || group;
    else if (!/ \((FAILED|ERROR) - \d+\)$/.test(line)) passed.push(`${group} ${line.slice(2)}`);
  }
  return { passed, skipped: skips.split("\n").filter(Boolean).length, failures: failures.map((text) => text.trim()) };
}

/** Runs files of `checkout/spec` in one process. If it does not finish, it passes nothing. */
export async function runSpecFiles(
  ruby: readonly string[],
  checkout: string,
  files: readonly string[],
  timeoutSeconds: number,
): Promise<FileResult> {
  const scratch = mkdtempSync(join(tmpdir(), "rutile-spec-"));
  const reportPath = join(scratch, "report");
  const mspec = [join(checkout, "mspec/bin/mspec-run"), "-f", "specdoc", "--print-skips", "-o", reportPath, ...files];
  const env = { RUBY_EXE: ruby[0], RUBY_FLAGS: ruby.slice(1).join(" "), SPEC_TEMP_DIR: join(scratch, "temp") };
  const { timedOut, stderr } = await run([...ruby, ...mspec], { cwd: join(checkout, "spec"), timeoutSeconds, env });
  const report = existsSync(reportPath) ? readFileSync(reportPath, "utf8") : "";
  rmSync(scratch, { recursive: true, force: true });
  if (/^\d+ files?, \d+ examples?/m.test(report)) return parseReport(report);
  const lastExample = report.trimEnd().split("\n").at(-1);
  const problem = `${timedOut ? "Timed out" : "Crashed"} at: ${lastExample}\n${stderr.slice(0, 2000)}`;
  return { passed: [], skipped: 0, crashed: true, failures: [problem] };
}
