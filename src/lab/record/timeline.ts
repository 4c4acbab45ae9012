import type { Lane, SpanColumns } from "../format/part.ts";

/** Spans in a fixed space. When it fills, the shorter half goes, so long stalls survive from the whole run. */
export class Timeline {
  /** Spans no longer than this are dropped. */
  threshold: number;
  private readonly capacity: number;
  private size: number = 0;
  private readonly columns;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.threshold = capacity === 0 ? Infinity : -1;
    // The system maps these pages only as they are written.
    this.columns = {
      start: new Float64Array(capacity),
      duration: new Float64Array(capacity),
      lane: new Uint8Array(capacity),
      thread: new Int16Array(capacity),
      label: new Int16Array(capacity),
      stack: new Int32Array(capacity),
      waker: new Int16Array(capacity),
    };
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
  }

  get spans(): SpanColumns {
    const used = Object.entries(this.columns).map(([name, column]) => [name, column.subarray(0, this.size)]);
    return Object.fromEntries(used) as SpanColumns;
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
