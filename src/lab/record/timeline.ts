import type { Lane, SpanColumns } from "../format/part.ts";

const FIRST_ROOM = 4096;

type Columns = Record<"start" | "duration", Float64Array> &
  Record<"thread" | "label" | "waker", Int16Array> & { lane: Uint8Array; stack: Int32Array };

function allocate(room: number): Columns {
  return {
    start: new Float64Array(room),
    duration: new Float64Array(room),
    lane: new Uint8Array(room),
    thread: new Int16Array(room),
    label: new Int16Array(room),
    stack: new Int32Array(room),
    waker: new Int16Array(room),
  };
}

/** A bounded number of spans. When it fills, the shorter half goes, so long stalls survive from the whole run. */
export class Timeline {
  /** Spans no longer than this are dropped. */
  threshold: number;
  private readonly capacity: number;
  private size: number = 0;
  private columns: Columns;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.threshold = capacity === 0 ? Infinity : -1;
    this.columns = allocate(Math.min(capacity, FIRST_ROOM));
  }

  add(lane: Lane, thread: number, start: number, end: number, label: number, stack: number, waker: number): void {
    if (end - start <= this.threshold) return;
    const { columns } = this;
    const at = this.size++;
    columns.start[at] = start;
    columns.duration[at] = end - start;
    columns.lane[at] = lane;
    columns.thread[at] = thread;
    columns.label[at] = label;
    columns.stack[at] = stack;
    columns.waker[at] = waker;
    if (this.size === this.capacity) this.thin();
    else if (this.size === columns.start.length) this.grow();
  }

  get spans(): SpanColumns {
    const used = Object.entries(this.columns).map(([name, column]) => [name, column.subarray(0, this.size)]);
    return Object.fromEntries(used) as SpanColumns;
  }

  private grow(): void {
    const larger = allocate(Math.min(4 * this.size, this.capacity));
    for (const name of Object.keys(larger) as (keyof Columns)[]) larger[name].set(this.columns[name]);
    this.columns = larger;
  }

  private thin(): void {
    const durations = this.columns.duration.slice();
    const step = Math.ceil(durations.length / 1001);
    const some = Float64Array.from({ length: Math.ceil(durations.length / step) }, (_, at) => durations[at * step]);
    const threshold = (this.threshold = some.sort()[some.length >> 1]);
    for (const column of Object.values(this.columns)) {
      let kept = 0;
      for (let at = 0; at < durations.length; at++) if (durations[at] > threshold) column[kept++] = column[at];
      this.size = kept;
    }
  }
}
