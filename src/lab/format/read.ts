import { FORMAT, NONE, type Recording, type Stacks, TRACKS, type Track, VERSION, Waker } from "./recording.ts";

/** A file that is not a recording, with the reason in words. */
export class FormatError extends Error {}

/** Throws a Mismatch. The path is built on the way out, so that checking a million numbers makes no strings. */
type Check = (value: unknown) => void;

class Mismatch {
  readonly expected: string;
  path: string = "";

  constructor(expected: string) {
    this.expected = expected;
  }
}

function located(thrown: unknown, step: string): unknown {
  if (thrown instanceof Mismatch) thrown.path = step + thrown.path;
  return thrown;
}

function must(expected: string, test: (value: unknown) => boolean): Check {
  return (value) => {
    if (!test(value)) throw new Mismatch(expected);
  };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const text = must("a string", (value) => typeof value === "string");
const integer = must("an integer", Number.isSafeInteger);
const amount = must("a number from 0 to 2**53", (value) => typeof value === "number" && value >= 0 && value <= 2 ** 53);

function indexOf(table: string, items: unknown, lowest: number): Check {
  const length = Array.isArray(items) ? items.length : 0;
  const fits = (value: number): boolean => Number.isInteger(value) && value >= lowest && value < length;
  return must(`an index of ${table}`, (value) => fits(value as number));
}

function list(item: Check): Check {
  return (value) => {
    if (!Array.isArray(value)) throw new Mismatch("an array");
    let index = 0;
    try {
      for (; index < value.length; index++) item(value[index]);
    } catch (thrown) {
      throw located(thrown, `[${index}]`);
    }
  };
}

/** Fields that it does not name are ignored, since a later release may add some. */
function object(fields: Record<string, Check>): Check {
  return (value) => {
    if (!isObject(value)) throw new Mismatch("an object");
    for (const name in fields) {
      try {
        fields[name](value[name]);
      } catch (thrown) {
        throw located(thrown, `.${name}`);
      }
    }
  };
}

function each(names: string, check: Check): Record<string, Check> {
  return Object.fromEntries(names.split(" ").map((name) => [name, check]));
}

function columns<T>(fields: Record<string, Check>, rule: string, obeys: (table: T) => boolean): Check {
  const names = Object.keys(fields);
  const shape = object(Object.fromEntries(names.map((name) => [name, list(fields[name])])));
  return (value) => {
    shape(value);
    const table = value as Record<string, unknown[]>;
    if (names.some((name) => table[name].length !== table[names[0]].length))
      throw new Mismatch("columns of one length");
    if (!obeys(value as T)) throw new Mismatch(rule);
  };
}

const amounts: Check = (value) => {
  if (!isObject(value)) throw new Mismatch("an object");
  for (const time of Object.values(value)) amount(time);
};

function schemaFor(file: Record<string, unknown>): Check {
  const stack = indexOf("stacks", isObject(file.stacks) && file.stacks.frame, NONE);
  const thread = indexOf("threads", file.threads, 0);
  const totals = each("running_ms stalled_ms suspended_ms", amount);
  const quantiles = object(each("count median_ms p99_ms max_ms", amount));
  const track = columns<Track>(
    {
      ...each("start_ms duration_ms", amount),
      label: indexOf("labels", file.labels, 0),
      stack,
      waker: indexOf("threads", file.threads, Waker.Interrupt),
    },
    "in the order of start_ms",
    ({ start_ms: starts }) => starts.every((start, at) => at === 0 || starts[at - 1] <= start),
  );
  return object({
    ...each("command ending started_at policy", text),
    ...each("duration_ms quantum_ms sample_interval_ms", amount),
    ...each("dropped labels", list(text)),
    stalls: quantiles,
    frames: list(object({ ...each("label path source", text), line: integer })),
    stacks: columns<Stacks>(
      { frame: indexOf("frames", file.frames, 0), parent: stack },
      "a tree with parents before their children",
      ({ parent }) => parent.every((index, at) => index < at),
    ),
    workers: list(object({ ...each("busy_ms contended_ms gc_ms jit_ms", amount), pauses: track })),
    threads: list(
      object({
        ...each("name ractor", text),
        ...totals,
        ...each("count start_ms end_ms lifetime_ms wakes wake_stalled_ms longest_run_ms fiber_switches", amount),
        ...each("stalled_by suspended_by", amounts),
        worker: indexOf("workers", file.workers, 0),
        stalls: quantiles,
        longest_hold: object({ duration_ms: amount, stack }),
        profile: list(object({ stack, ...totals, blame_ms: amount })),
        timeline: object(each(TRACKS.join(" "), track)),
      }),
    ),
    locks: list(
      object({
        kind: text,
        stack,
        ...each("waits retries wait_ms max_wait_ms", amount),
        waiters: list(object({ thread, wait_ms: amount })),
        holders: list(object({ thread, stack, wait_ms: amount })),
      }),
    ),
    spans: list(object({ name: text, ...totals, ...each("duration stall", quantiles) })),
  });
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new FormatError("it is not JSON, or it has been cut short");
  }
}

/** Whatever this accepts, every report can show. */
export function readRecording(json: string): Recording {
  const file = parse(json);
  if (!isObject(file) || file.format !== FORMAT) {
    throw new FormatError(`it is not a recording: only the json format can be read back`);
  }
  const { version } = file;
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) {
    throw new FormatError("version must be a positive integer");
  }
  if (version > VERSION) {
    throw new FormatError(`it has version ${version}, and this rutile reads up to version ${VERSION}`);
  }
  try {
    schemaFor(file)(file);
  } catch (thrown) {
    throw thrown instanceof Mismatch ? new FormatError(`${thrown.path.slice(1)} must be ${thrown.expected}`) : thrown;
  }
  return file as unknown as Recording;
}
