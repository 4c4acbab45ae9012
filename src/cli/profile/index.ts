import { signalName } from "../../core/signal/names.ts";
import { absolutePath, currentDirectory } from "../../host/files.ts";
import { exitProcess, writeDirectly } from "../../host/process.ts";
import { checkWritable } from "../../host/text-files.ts";
import type { Recording } from "../../lab/format/recording.ts";
import { createPolicy } from "../../lab/policies.ts";
import { DEFAULT_MAX_SPANS, Session, reports } from "../../lab/session.ts";
import type { Task } from "../../object/result.ts";
import { scheduler } from "../../scheduler/current.ts";
import { type Options, UsageError } from "../options.ts";
import { type Ending, runToTheEnd } from "../shutdown.ts";
import { loadRecording, saveRecording, usingFile } from "./files.ts";
import { PROFILE_HELP, type ProfileOptions, parseProfileOptions } from "./options.ts";
import { runScenarios, scenariosOf } from "./what-if.ts";

function describeEnding(ending: Ending): string {
  return "status" in ending ? `exit ${ending.status}` : `SIG${signalName(ending.signal) ?? ending.signal}`;
}

/** False if a file could not be written. */
function deliver(recording: Recording, { quiet, outputs }: ProfileOptions): boolean {
  if (!quiet) writeDirectly(2, `\n${reports().summarize(recording)}`);
  try {
    saveRecording(recording, outputs);
    return true;
  } catch (thrown) {
    if (!(thrown instanceof UsageError)) throw thrown;
    writeDirectly(2, `rutile profile: ${thrown.message}\n`);
    return false;
  }
}

/** As `runToTheEnd`, and reports however the program ends. */
export function* runProfiled(options: Options, profile: ProfileOptions): Task<Ending> {
  scheduler().policy = createPolicy(profile.policies[0] ?? "cruby", profile.quanta[0]);
  const maxSpans = profile.outputs.length === 0 ? 0 : (profile.maxSpans ?? DEFAULT_MAX_SPANS);
  const session = new Session(profile.rest.join(" "), profile.intervalMs, maxSpans);
  if (options.lines.length > 0) session.sources.set("-e", options.lines.join("\n").split("\n"));
  // `exit!` does not come back here.
  const exited = (status: number): void => void deliver(session.stopAtOnce(describeEnding({ status })), profile);
  process.once("exit", exited);
  const ending = yield* runToTheEnd(options, () => session.sampleOutsideRuby());
  const recording = yield* session.stop(describeEnding(ending));
  process.off("exit", exited);
  return deliver(recording, profile) || describeEnding(ending) !== "exit 0" ? ending : { status: 1 };
}

/** Does whatever needs no VM in this process, and gives the exit status. Null means that a program is to be run. */
function runWithoutVM(options: ProfileOptions): number | null {
  const { rest, outputs } = options;
  const scenarios = scenariosOf(options);
  let text = "";
  if (options.help) {
    text = PROFILE_HELP;
  } else if (options.compares) {
    if (rest.length !== 2 || outputs.length > 0) throw new UsageError("--compare takes two recordings, and no -o");
    const [before, after] = rest.map((name) => ({ name, recording: loadRecording(name) }));
    text = reports().compare(before, after);
  } else if (rest.length === 0) {
    throw new UsageError("no script given (-h shows how to use it)");
  } else if (/^[^-].*\.json$/is.test(rest[0])) {
    if (rest.length > 1) throw new UsageError("options go before the recording, and two recordings need --compare");
    const recording = loadRecording(rest[0]);
    saveRecording(recording, outputs);
    if (outputs.length === 0) text = reports().summarize(recording);
  } else {
    return scenarios.length > 1 ? runScenarios(options, scenarios) : null;
  }
  writeDirectly(1, text);
  return 0;
}

/** Reads the arguments of `rutile profile`. It returns only if this process is to run a program. */
export function prepareProfile(args: readonly string[]): ProfileOptions {
  try {
    const options = parseProfileOptions(args);
    const status = runWithoutVM(options);
    if (status !== null) exitProcess(status);
    // A long run must not be lost to a misspelt folder, nor its report to `Dir.chdir`.
    for (const { path } of options.outputs) usingFile("write", path, () => checkWritable(path));
    options.outputs = options.outputs.map(({ path, format }) => ({
      path: absolutePath(path, currentDirectory()),
      format,
    }));
    for (const [name, [value]] of options.variables) process.env[name] = value;
    return options;
  } catch (thrown) {
    if (!(thrown instanceof UsageError)) throw thrown;
    writeDirectly(2, `rutile profile: ${thrown.message}\n`);
    return exitProcess(1);
  }
}
