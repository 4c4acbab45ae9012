export interface Timer {
  readonly deadline: number;
  /** Its place in the heap, or -1. */
  timerIndex: number;
}

/** A binary heap, earliest deadline first. */
export class Timers<T extends Timer> {
  private readonly heap: T[] = [];

  get nextDeadline(): number {
    return this.heap.length === 0 ? Infinity : this.heap[0].deadline;
  }

  add(timer: T): void {
    this.settle(timer, this.heap.push(timer) - 1);
  }

  remove(timer: T): void {
    const last = this.heap.pop()!;
    if (last !== timer) this.settle(last, timer.timerIndex);
    timer.timerIndex = -1;
  }

  /** The earliest timer, if it is due. It stays in the heap. */
  due(now: number): T | null {
    return this.nextDeadline <= now ? this.heap[0] : null;
  }

  /** Puts `timer` in the hole at `index`, moving the hole up or down first. */
  private settle(timer: T, index: number): void {
    const heap = this.heap;
    for (;;) {
      let other = (index - 1) >> 1;
      if (index === 0 || heap[other].deadline <= timer.deadline) {
        other = 2 * index + 1;
        if (other + 1 < heap.length && heap[other + 1].deadline < heap[other].deadline) other++;
        if (other >= heap.length || heap[other].deadline >= timer.deadline) break;
      }
      heap[index] = heap[other];
      heap[index].timerIndex = index;
      index = other;
    }
    heap[index] = timer;
    timer.timerIndex = index;
  }
}
