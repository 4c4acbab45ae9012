import { type GivenSettings, SETTINGS } from "../../lab/explore/settings.ts";
import { UsageError } from "../options.ts";
import { type Output, numberIn, outputFor, readSwitches } from "../profile/options.ts";

export const EXPLORE_HELP = `Usage: rutile explore [options] script [arguments]
       rutile replay [--json] [-o FILE] TOKEN script [arguments]

explore runs a script under many schedules, and reports one that ends in an error, a deadlock or an endless run.
replay repeats that run. The switches of rutile itself, such as -e, -I and -r, may come before the script.

  --time-limit SECONDS  Stop searching after this long (10)
  --max-schedules N     Stop searching after this many runs
  --preemptions N       Try only schedules with up to N preemptions, and stop once they are covered
  --seed N              For the random schedules and the program's random numbers (0)
  --races               Also report unordered accesses and lock-order inversions
  --stall SECONDS       How long threads may be held up for a timeout to fire; a tenth of it for a sleep (0.8)
  --max-steps N         A run with more steps counts as one that never ends (10000000)
  --workers N           How many runs to make at once (the number of cores)
  --json                Print the result as JSON
  -o, --output FILE     replay: save the run's timeline, as \`rutile profile -o\` does

The exit status is 0 when nothing was found, 1 for a finding, and 2 when the search could not run.
`;

const WORKERS_RANGE = [1, 128] as const;

export class ExploreOptions {
  help: boolean = false;
  json: boolean = false;
  races: boolean = false;
  workers: number | undefined = undefined;
  readonly settings: GivenSettings = {};
  readonly outputs: Output[] = [];
  /** For `replay`. */
  token: string | null = null;
  /** For the interpreter: its switches, the script and the script's arguments. */
  rest: string[] = [];
}

function readSearchSwitch(options: ExploreOptions, name: string, value: () => string): boolean {
  const key = name.replace(/^--/, "").replaceAll("-", "_") as keyof GivenSettings;
  if (name === "--races") options.races = true;
  else if (name === "--workers") options.workers = numberIn(value(), name, WORKERS_RANGE);
  else if (!name.startsWith("--") || !Object.hasOwn(SETTINGS, key)) return false;
  else
    options.settings[key] = numberIn(
      value(),
      name,
      SETTINGS[key].range,
      SETTINGS[key].isWhole ? /^\d+$/ : /^\d*\.?\d+$/,
    );
  return true;
}

export function parseExploreOptions(command: "explore" | "replay", given: readonly string[]): ExploreOptions {
  const options = new ExploreOptions();
  const take = (name: string, value: () => string): boolean => {
    if (name === "-h" || name === "--help") options.help = true;
    else if (name === "--json") options.json = true;
    else if (command === "explore") return readSearchSwitch(options, name, value);
    else if (name === "-o" || name === "--output") options.outputs.push(outputFor(value()));
    else return false;
    return true;
  };
  let { passed, operands } = readSwitches(given, take);
  if (command === "replay" && !options.help) {
    if (operands.length === 0) throw new UsageError("no token given (-h shows how to use it)");
    options.token = operands[0];
    const later = readSwitches(operands.slice(1), take);
    [passed, operands] = [passed.concat(later.passed), later.operands];
  }
  options.rest = passed.concat(operands);
  return options;
}
