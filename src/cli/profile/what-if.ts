import { fileKind } from "../../host/files.ts";
import { runThisCommand, writeDirectly } from "../../host/process.ts";
import { withTemporaryDirectory } from "../../host/text-files.ts";
import type { Trial } from "../../lab/report/compare.ts";
import { reports } from "../../lab/session.ts";
import { UsageError } from "../options.ts";
import { loadRecording } from "./files.ts";
import type { ProfileOptions } from "./options.ts";

const MAX_RUNS = 100;

interface Setting {
  readonly name: string;
  readonly switches: readonly string[];
}

/** Every combination of the values given. There is just one unless some option has several. */
export function scenariosOf({ quanta, policies, variables }: ProfileOptions): Setting[][] {
  const dimensions: Setting[][] = [
    quanta.map((quantum) => ({ name: `quantum=${quantum}`, switches: [`--quantum=${quantum}`] })),
    policies.map((policy) => ({ name: `policy=${policy}`, switches: [`--policy=${policy}`] })),
    ...Array.from(variables, ([name, values]) =>
      values.map((value) => ({ name: `${name}=${value}`, switches: [`--env=${name}=${value}`] })),
    ),
  ].filter((settings) => settings.length > 0);
  const count = dimensions.reduce((product, settings) => product * settings.length, 1);
  if (count > MAX_RUNS) throw new UsageError(`that would be ${count} runs, and the limit is ${MAX_RUNS}`);
  return dimensions.reduce<Setting[][]>(
    (all, settings) => all.flatMap((chosen) => settings.map((setting) => [...chosen, setting])),
    [[]],
  );
}

/** Runs each scenario in a process of its own, and gives the first exit status that is not zero. */
export function runScenarios(options: ProfileOptions, scenarios: readonly Setting[][]): number {
  if (options.outputs.length > 0)
    throw new UsageError("-o saves one run, so give one value to each of --quantum, --policy and --env");
  // Ctrl-C reaches the running trial too, and the table then shows the runs so far.
  process.on("SIGINT", () => {});
  const trials: Trial[] = [];
  let failure = 0;
  withTemporaryDirectory((directory) => {
    for (const [index, settings] of scenarios.entries()) {
      const name = settings.map((setting) => setting.name).join(" ");
      const path = `${directory}/${index}.json`;
      if (!options.quiet) writeDirectly(2, `[${index + 1}/${scenarios.length}] ${name}\n`);
      const switches = ["-q", "-o", path, "--max-spans=0", ...settings.flatMap((setting) => setting.switches)];
      const { status, signal } = runThisCommand(["profile", ...switches, ...options.rest]);
      failure ||= status ?? 1;
      if (fileKind(path) === null) break;
      trials.push({ name, recording: loadRecording(path) });
      if (signal === "SIGINT") break;
    }
  });
  if (trials.length > 0) writeDirectly(1, `\n${reports().tabulate(trials)}`);
  return failure;
}
