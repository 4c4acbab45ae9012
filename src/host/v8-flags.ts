// V8 refuses cached code, Node's own included, while any flag differs from its default, and a worker then takes twice as
// long to start. So flags are changed for as short a time as will do.

interface Setting {
  readonly on: string;
  readonly off: string;
}

const TUNING: Setting[] = [
  {
    // V8 tells seven kinds of string apart, and slows down sevenfold at a site that has seen more than four of anything.
    // Left to itself it lets the heap grow to four times what is alive.
    on: "--max-valid-polymorphic-map-count=12 --heap-growing-percent=60",
    off: "--max-valid-polymorphic-map-count=4 --heap-growing-percent=0",
  },
];

// Node 20 has no middle tier, so hot code waits long for the optimizer. These leave it fewer and smaller jobs, and
// still have it inline constructors.
if (process.versions.v8.startsWith("11.3.")) {
  TUNING.push({
    on: "--interrupt-budget=200000 --max-inlined-bytecode-size-cumulative=550 --max-inlined-bytecode-size-small=90",
    off: "--interrupt-budget=67584 --max-inlined-bytecode-size-cumulative=920 --max-inlined-bytecode-size-small=27",
  });
}

/** Objects that V8 guesses will last keep all that they refer to, which halves bench/ractors/alloc_fanout's speed at random. */
const CROWDED: Setting = {
  on: "--no-parallel-scavenge --no-allocation-site-pretenuring",
  off: "--parallel-scavenge --allocation-site-pretenuring",
};

const OWN_COMPILER: Setting = { on: "--no-concurrent-recompilation", off: "--concurrent-recompilation" };
const NAP_MS = 0.2;
const MAX_NAPS = 40;
/** By then a thread that has begun has made its V8 instance, and has yet to load cached code. Missing that costs only speed. */
const INSTANCE_DELAY_MS = 2.5;

let isCommand = false;
let isCrowded = false;
let startingWorkers = 0;

function setFlags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}

export function withFlags<T>({ on, off }: Setting, run: () => T): T {
  setFlags(on);
  try {
    return run();
  } finally {
    setFlags(off);
  }
}

/** For the command. Flags belong to the whole process, so a host that embeds Ruby keeps its own. */
export function tuneEngine(): void {
  isCommand = true;
  applyTuning();
}

/** Suspends the tuning from a call with 1, before a worker starts, until one with -1. */
export function countStartingWorker(change: 1 | -1): void {
  startingWorkers += change;
  if (isCommand) applyTuning();
}

function applyTuning(): void {
  const state = startingWorkers === 0 ? "on" : "off";
  setFlags((isCrowded ? [...TUNING, CROWDED] : TUNING).map((setting) => setting[state]).join(" "));
}

/**
 * Starts a worker that leaves no core for V8's background threads, which would do their work late. It optimizes on its
 * own thread, which V8 decides as it makes an instance, and from now on no young collection waits for a helper.
 */
export function withoutSpareCore(start: () => void, hasBegun: () => boolean): void {
  if (!isCommand) return start();
  isCrowded = true;
  withFlags(OWN_COMPILER, () => {
    const cell = new Int32Array(new SharedArrayBuffer(4));
    start();
    for (let naps = 0; naps < MAX_NAPS && !hasBegun(); naps++) Atomics.wait(cell, 0, 0, NAP_MS);
    Atomics.wait(cell, 0, 0, INSTANCE_DELAY_MS);
  });
}
