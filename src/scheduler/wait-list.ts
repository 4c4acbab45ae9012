import type { Wait } from "./wait.ts";

/** The waits for one thing, oldest first. They are their own links, so joining and leaving allocate nothing. */
export class WaitList {
  first: Wait | null = null;
  size: number = 0;
  private last: Wait | null = null;

  add(wait: Wait): void {
    wait.list = this;
    wait.previous = this.last;
    if (this.last === null) this.first = wait;
    else this.last.next = wait;
    this.last = wait;
    this.size++;
  }

  remove(wait: Wait): void {
    const { previous, next } = wait;
    if (previous === null) this.first = next;
    else previous.next = next;
    if (next === null) this.last = previous;
    else next.previous = previous;
    wait.list = wait.previous = wait.next = null;
    this.size--;
  }

  /** Ruby code that wakes a wait goes on to `afterWaking`. */
  wakeOne(): void {
    while (this.first !== null) if (this.first.wake()) return;
  }

  wakeAll(): void {
    while (this.first !== null) this.first.wake();
  }
}
