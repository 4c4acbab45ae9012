import { readFile } from "../../host/files.ts";
import { exitProcess, writeDirectly } from "../../host/process.ts";
import { checkWritable } from "../../host/text-files.ts";
import { coreCount } from "../../host/worker-pool.ts";
import { hashText } from "../../lab/explore/hashing.ts";
import { performRound } from "../../lab/explore/perform.ts";
import type { Subject } from "../../lab/explore/report/result.ts";
import { writeBytes } from "../../lab/explore/run/outside.ts";
import { explorer, searchSettings } from "../../lab/explore/settings.ts";
import { DEFAULT_MAX_SPANS, Session } from "../../lab/session.ts";
import { UsageError } from "../options.ts";
import { saveRecording, usingFile } from "../profile/files.ts";
import { Crew } from "./crew.ts";
import { EXPLORE_HELP, type ExploreOptions, parseExploreOptions } from "./options.ts";
import { Progress } from "./progress.ts";
import { ScriptStage, optionsFor } from "./stage.ts";

const enum Status {
  Pass,
  Finding,
  CouldNotRun,
}

const NOTICE =
  "The program will run many times, so whatever it does to files, processes or the network will happen once per run.";

function subjectOf(args: readonly string[]): Subject {
  const { lines, operands, directories, information } = optionsFor(args);
  if (directories.length > 0 || information !== null) throw new UsageError("-C and --version cannot be used here");
  const path = lines.length > 0 ? "-e" : operands.shift();
  if (path === undefined || path === "-") throw new UsageError("no script given (-h shows how to use it)");
  const read = (): string => new TextDecoder().decode(readFile(path));
  const text = lines.length > 0 ? lines.join("\n") : usingFile("read", path, read);
  // A checkout on another system may have other line ends.
  const fingerprint = hashText([text.replaceAll("\r\n", "\n").trimEnd(), ...operands].join("\0"));
  return { name: path.replace(/^.*\//, ""), fingerprint, sources: new Map([[path, text]]) };
}

function quoted(argument: string): string {
  return /^[\w./:=@%+,-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

function printJson(value: object): void {
  writeDirectly(1, `${JSON.stringify(value, null, 2)}\n`);
}

async function explore({ rest, settings, races, workers, json }: ExploreOptions): Promise<Status> {
  const { Search, resultOf, describeEffect, describeEffort, describeFinding, describePass } = explorer();
  const subject = subjectOf(rest);
  writeDirectly(2, `${NOTICE}\n`);
  const crew = new Crew(rest, workers ?? coreCount());
  const search = new Search((round, isSerial) => crew.perform(round, isSerial), searchSettings(settings, races));
  const progress = new Progress(search);
  search.onEffect = (effect) => progress.say(describeEffect(effect));
  const found = await search.run().finally(() => progress.end());
  const result = resultOf(search, found, subject, crew.used);
  const { finding } = result;
  if (json) printJson(result);
  else if (finding === null) writeDirectly(1, describePass(result));
  else {
    const command = ["rutile", "replay", finding.token, ...rest].map(quoted).join(" ");
    writeDirectly(
      1,
      `${describeFinding(finding, true)}\nFound after ${describeEffort(result)}. To repeat it:\n  ${command}\n`,
    );
  }
  return finding === null ? Status.Pass : Status.Finding;
}

async function replay({ rest, token, outputs, json }: ExploreOptions): Promise<Status> {
  const subject = subjectOf(rest);
  for (const { path } of outputs) usingFile("write", path, () => checkWritable(path));
  const stage = new ScriptStage(rest);
  let session = null as Session | null;
  if (outputs.length > 0) stage.onStart = () => (session = new Session(rest.join(" "), null, DEFAULT_MAX_SPANS));
  const { finding, isFaithful } = await explorer().replay(token!, subject, (round) =>
    performRound(stage, round, json ? null : writeBytes),
  );
  if (session !== null) {
    for (const [path, text] of subject.sources) session.sources.set(path, text.split("\n"));
    saveRecording(session.stopAtOnce(finding?.kind ?? "exit 0"), outputs);
  }
  if (!isFaithful) {
    const cause = "a file that it loads, or something outside it, has changed";
    throw new UsageError(`${subject.name} did not run as it did when the token was made: ${cause}`);
  }
  if (json) printJson({ version: explorer().RESULT_VERSION, program: subject.name, result: "finding", finding });
  else writeDirectly(1, `\n${explorer().describeFinding(finding!, false)}`);
  return Status.Finding;
}

/** `rutile explore` and `rutile replay`, to the end of the process. */
export async function runExplorer(command: "explore" | "replay", args: readonly string[]): Promise<never> {
  let json = args.includes("--json");
  try {
    const options = parseExploreOptions(command, args);
    json = options.json;
    if (options.help) writeDirectly(1, EXPLORE_HELP);
    return exitProcess(options.help ? Status.Pass : await (command === "explore" ? explore : replay)(options));
  } catch (thrown) {
    const isRefusal = thrown instanceof explorer().Refusal && command === "explore";
    const message = `${isRefusal ? "cannot explore the program: " : ""}${(thrown as Error).message}`;
    writeDirectly(2, `rutile ${command}: ${message}\n`);
    if (json) printJson({ version: explorer().RESULT_VERSION, result: "error", message });
    return exitProcess(Status.CouldNotRun);
  }
}
