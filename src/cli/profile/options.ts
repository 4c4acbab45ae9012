import { FORMATS, type Format, guessFormat } from "../../lab/export/formats.ts";
import { POLICIES, type PolicyName } from "../../lab/policies.ts";
import { DEFAULT_INTERVAL_MS, INTERVAL_RANGE_MS, MAX_SPANS_RANGE } from "../../lab/session.ts";
import { UsageError } from "../options.ts";

export const PROFILE_HELP = `Usage: rutile profile [options] script [arguments]
       rutile profile [-o FILE] recording.json
       rutile profile --compare before.json after.json

Runs a script and shows who waited for the GVL, and who held it meanwhile. The summary goes to standard error.
The switches of rutile itself, such as -e, -I and -r, may come among these.

  -o, --output FILE     Save the report; may be repeated
  --format FORMAT       html, json, firefox or perfetto. Without it, FILE's name decides:
                        *.html, *.firefox.json, *.perfetto.json or *.trace.json, and any other *.json
  -q, --quiet           Print no summary
  --interval MS         Sample stacks this often (${DEFAULT_INTERVAL_MS})
  --max-spans N         Keep at most N spans of the timeline (1048576)
  --compare             Compare two recordings

What if: with several values, the script runs once for each combination, and a table compares the runs.

  --quantum MS,...      The time slice (100)
  --policy NAME,...     cruby; io, which hands the GVL over at every read and write;
                        or boost, which gives it at once to a thread that wakes
  --env NAME=VALUE,...  An environment variable, such as a pool's size; may be repeated
`;

export interface Output {
  readonly path: string;
  readonly format: Format;
}

export class ProfileOptions {
  help: boolean = false;
  quiet: boolean = false;
  compares: boolean = false;
  outputs: Output[] = [];
  intervalMs: number = DEFAULT_INTERVAL_MS;
  maxSpans: number | undefined = undefined;
  quanta: number[] = [];
  policies: PolicyName[] = [];
  readonly variables: Map<string, string[]> = new Map();
  /** For the interpreter: its switches, the script and the script's arguments. */
  readonly rest: string[] = [];
}

/** The interpreter's switches that take the next argument. */
const TAKES_VALUE =
  /^(-[acdlnpsSUvw]*[erICXE]|--(enable|disable|(external-|internal-)?encoding|backtrace-limit|ractor-workers))$/;

export function numberIn(
  text: string,
  name: string,
  [least, most]: readonly [number, number],
  shape: RegExp = /^\d+$/,
): number {
  if (shape.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UsageError(`${name} takes a number from ${least} to ${most}, not '${text}'`);
}

function oneOf<T extends string>(text: string, name: string, choices: readonly T[]): T {
  if (choices.includes(text as T)) return text as T;
  throw new UsageError(`${name} takes one of ${choices.join(", ")}, not '${text}'`);
}

export function outputFor(path: string, format: Format | undefined = guessFormat(path)): Output {
  if (format === undefined) throw new UsageError(`cannot tell a format from the name '${path}': give --format`);
  return { path, format };
}

/** Offers each switch before the first operand to `take`. Those that it declines are passed on to the interpreter. */
export function readSwitches(
  given: readonly string[],
  take: (name: string, value: () => string) => boolean,
): { passed: string[]; operands: string[] } {
  const args = given.slice();
  const passed: string[] = [];
  while (args.length > 0 && /^-(?!-$)./s.test(args[0])) {
    const argument = args.shift()!;
    const [, name = argument, attached] = /^(--[^=]+)=(.*)$/s.exec(argument) ?? /^(-o)(.+)$/s.exec(argument) ?? [];
    const value = (): string => {
      const text = (attached as string | undefined) ?? args.shift();
      if (!text) throw new UsageError(`missing argument for ${name}`);
      return text;
    };
    if (!take(name, value)) passed.push(argument, ...args.splice(0, Number(TAKES_VALUE.test(argument))));
  }
  return { passed, operands: args };
}

export function parseProfileOptions(given: readonly string[]): ProfileOptions {
  const options = new ProfileOptions();
  const paths: string[] = [];
  let format: Format | undefined;
  const { passed, operands } = readSwitches(given, (name, value) => {
    if (name === "-h" || name === "--help") options.help = true;
    else if (name === "-q" || name === "--quiet") options.quiet = true;
    else if (name === "--compare") options.compares = true;
    else if (name === "-o" || name === "--output") paths.push(value());
    else if (name === "--format") format = oneOf(value(), name, FORMATS);
    else if (name === "--interval") options.intervalMs = numberIn(value(), name, INTERVAL_RANGE_MS, /^\d*\.?\d+$/);
    else if (name === "--max-spans") options.maxSpans = numberIn(value(), name, MAX_SPANS_RANGE);
    else if (name === "--quantum")
      options.quanta = value()
        .split(",")
        .map((text) => numberIn(text, name, [1, 60_000]));
    else if (name === "--policy")
      options.policies = value()
        .split(",")
        .map((text) => oneOf(text, name, POLICIES));
    else if (name === "--env") {
      const [, variable, values] = /^([^=]+)=(.*)$/s.exec(value()) ?? [];
      if (variable === undefined) throw new UsageError("--env takes NAME=VALUE,...");
      options.variables.set(variable, values.split(","));
    } else return false;
    return true;
  });
  for (const argument of passed.concat(operands)) options.rest.push(argument);
  if (format !== undefined && paths.length === 0) throw new UsageError("--format needs -o FILE");
  options.outputs = paths.map((path) => outputFor(path, format));
  return options;
}
