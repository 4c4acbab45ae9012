import { NONE, type Recording, type ThreadRecord, type Track } from "../format/recording.ts";
import { Interner, Labels } from "../format/tables.ts";
import { displayName, innermostFrame, placeOf } from "../report/analysis.ts";
import { type State, runningStacks, stateOf, wakerName } from "../report/spans.ts";

// The Firefox Profiler's processed format, in the version and with the marker names that Vernier writes.
// The viewer upgrades old versions itself.

const CATEGORIES = [
  { name: "Other", color: "grey" },
  { name: "Running", color: "green" },
  { name: "Stalled", color: "red" },
  { name: "Suspended", color: "transparent" },
  { name: "Pause", color: "orange" },
].map((category) => ({ ...category, subcategories: ["Other"] }));
const CATEGORY_OF: Readonly<Record<State, number>> = { running: 1, stalled: 2, suspended: 3 };
const PAUSE_CATEGORY = 4;
const MARKER_NAMES: Readonly<Record<State, string>> = {
  running: "Thread Running",
  stalled: "Thread Stalled",
  suspended: "Thread Suspended",
};
const INTERVAL_PHASE = 1;

const MARKER_SCHEMA = [
  {
    name: "rutile",
    display: ["marker-chart", "marker-table", "timeline-overview"],
    chartLabel: "{marker.data.detail}",
    tableLabel: "{marker.data.detail} {marker.data.at}",
    data: Object.entries({ detail: "Detail", at: "At", endedBy: "Ended by" }).map(([key, label]) => ({
      key,
      label,
      format: "string",
      searchable: true,
    })),
  },
];

function tableOf<Row extends object>(
  rows: readonly Row[],
  columns: readonly (keyof Row)[],
  constants: object = {},
): object {
  return {
    ...Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])])),
    ...Object.fromEntries(Object.entries(constants).map(([column, value]) => [column, rows.map((): unknown => value)])),
    length: rows.length,
  };
}

/** In this version of the format, each thread has tables of its own. */
class ThreadTables {
  readonly strings: Labels = new Labels();
  private readonly recording: Recording;
  private readonly functions = new Interner<{ name: number; fileName: number }>();
  private readonly frames = new Interner<{ func: number; line: number; category: number }>();
  private readonly stacks = new Interner<{ frame: number; prefix: number | null; category: number }>();
  private readonly known: Map<number, number> = new Map();

  constructor(recording: Recording) {
    this.recording = recording;
  }

  /** The category is what colours a sample, so each state has its own copy of a stack's innermost frame. */
  stackOf(stack: number, state: State): number {
    const { parent } = this.recording.stacks;
    const unknown = [];
    let outer = parent[stack] ?? NONE;
    for (; outer !== NONE && !this.known.has(outer); outer = parent[outer]) unknown.push(outer);
    let prefix = this.known.get(outer) ?? null;
    for (const caller of unknown.reverse()) this.known.set(caller, (prefix = this.call(prefix, caller, "running")));
    return this.call(prefix, stack, state);
  }

  get tables(): object {
    const native = { address: -1, inlineDepth: 0, nativeSymbol: null, innerWindowID: null, implementation: null };
    return {
      stackTable: tableOf(this.stacks.items, ["frame", "prefix", "category"], { subcategory: 0 }),
      frameTable: tableOf(this.frames.items, ["func", "line", "category"], { subcategory: 0, column: null, ...native }),
      funcTable: tableOf(this.functions.items, ["name", "fileName"], {
        isJS: true,
        relevantForJS: false,
        resource: -1,
        lineNumber: null,
        columnNumber: null,
      }),
      resourceTable: tableOf([], [], { lib: null, name: null, host: null, type: null }),
      nativeSymbols: tableOf([], [], { libIndex: null, address: null, name: null, functionSize: null }),
      stringArray: this.strings.items,
    };
  }

  private call(prefix: number | null, stack: number, state: State): number {
    const { label, path, line } = innermostFrame(this.recording, stack);
    const [name, fileName, category] = [this.strings.of(label), this.strings.of(path), CATEGORY_OF[state]];
    const func = this.functions.indexOf(`${name} ${fileName}`, { name, fileName });
    const frame = this.frames.indexOf(`${func} ${line} ${category}`, { func, line, category });
    return this.stacks.indexOf(`${frame} ${prefix}`, { frame, prefix, category });
  }
}

function threadOf(
  recording: Recording,
  thread: ThreadRecord,
  index: number,
  isFirstOfRactor: boolean,
  pid: number,
): object {
  const tables = new ThreadTables(recording);
  const samples: { stack: number; time: number; weight: number }[] = [];
  const markers: { name: number; startTime: number; endTime: number; category: number; data: object }[] = [];
  const eachSpan = (track: Track, visit: (label: string, start: number, end: number, at: number) => void): void =>
    track.start_ms.forEach((start, at) =>
      visit(recording.labels[track.label[at]], start, start + track.duration_ms[at], at),
    );
  const mark = (name: string, startTime: number, endTime: number, category: number, data: object): void =>
    void markers.push({
      name: tables.strings.of(name),
      startTime,
      endTime,
      category,
      data: { type: "rutile", ...data },
    });

  const { states, fibers, spans } = thread.timeline;
  eachSpan(states, (label, start, end, at) => {
    const state = stateOf(label);
    const stacks =
      state === "running" ? runningStacks(recording, thread, start, end) : [[states.stack[at], start, end]];
    for (const [stack, from, to] of stacks)
      samples.push({ stack: tables.stackOf(stack, state), time: from, weight: to - from });
    const stop = states.stack[at];
    const place =
      state === "running"
        ? {}
        : { at: placeOf(innermostFrame(recording, stop)), cause: { stack: tables.stackOf(stop, state) } };
    const cause = state === "suspended" ? { detail: label, endedBy: wakerName(recording, states.waker[at]) } : {};
    mark(MARKER_NAMES[state], start, end, CATEGORY_OF[state], { ...place, ...cause });
  });
  eachSpan(fibers, (detail, start, end) => mark("Fiber", start, end, 0, { detail }));
  eachSpan(spans, (detail, start, end) => mark("Span", start, end, 0, { detail }));
  if (recording.threads[index - 1]?.worker !== thread.worker) {
    eachSpan(recording.workers[thread.worker].pauses, (kind, start, end) =>
      mark(`${kind.toUpperCase()} pause`, start, end, PAUSE_CATEGORY, {}),
    );
  }
  return {
    name: displayName(thread),
    isMainThread: isFirstOfRactor,
    processType: "default",
    processName: `Ractor ${thread.ractor}`,
    processStartupTime: 0,
    processShutdownTime: null,
    registerTime: thread.start_ms,
    unregisterTime: thread.end_ms,
    pausedRanges: [],
    showMarkersInTimeline: true,
    pid: String(pid),
    tid: index + 1,
    samples: { ...tableOf(samples, ["stack", "time", "weight"]), weightType: "tracing-ms" },
    markers: tableOf(markers, ["name", "startTime", "endTime", "category", "data"], { phase: INTERVAL_PHASE }),
    ...tables.tables,
  };
}

export function* toFirefox(recording: Recording): Generator<string> {
  const meta = {
    interval: recording.sample_interval_ms,
    startTime: Date.parse(recording.started_at) || 0,
    processType: 0,
    product: "rutile",
    arguments: recording.command,
    stackwalk: 1,
    version: 28,
    preprocessedProfileVersion: 48,
    symbolicated: true,
    categories: CATEGORIES,
    markerSchema: MARKER_SCHEMA,
    usesOnlyOneStackType: true,
    sourceCodeIsNotOnSearchfox: true,
  };
  yield `{"meta":${JSON.stringify(meta)},"libs":[],"threads":[`;
  const ractors = new Labels();
  for (const [index, thread] of recording.threads.entries()) {
    const known = ractors.items.length;
    const ractor = ractors.of(thread.ractor);
    yield (index === 0 ? "" : ",") + JSON.stringify(threadOf(recording, thread, index, ractor === known, ractor + 1));
  }
  yield "]}\n";
}
