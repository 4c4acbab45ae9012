// V8 refuses cached code, Node's own included, while any flag differs from its default, and a worker then takes twice as
// long to start. So flags are changed for as short a time as will do.

interface Setting {
  readonly on: string;
  readonly off: string;
}

const TUNING: Setting = {
  // V8 tells seven kinds of string apart, and slows down sevenfold at a site that has seen more than four of anything.
  // Left to itself it lets the heap grow to four times what is alive.
  on: "--max-valid-polymorphic-map-count=12 --heap-growing-percent=60",
  off: "--max-valid-polymorphic-map-count=4 --heap-growing-percent=0",
};

/** By then most programs have loaded the modules of Node's that they need. */
const TUNING_DELAY_MS = 50;

let isTuned = false;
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
export function tuneEngineSoon(): void {
  setTimeout(() => {
    isTuned = true;
    if (startingWorkers === 0) setFlags(TUNING.on);
  }, TUNING_DELAY_MS).unref();
}

/** Suspends the tuning from a call with 1, before a worker starts, until one with -1. */
export function countStartingWorker(change: 1 | -1): void {
  startingWorkers += change;
  if (isTuned) setFlags(startingWorkers === 0 ? TUNING.on : TUNING.off);
}
