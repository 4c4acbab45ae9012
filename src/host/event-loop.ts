/** How the scheduler gives way to its host. At most one call is outstanding: a new one replaces the last. */
export interface EventLoop {
  /** Calls back once the host has had a turn. */
  soon(callback: () => void): void;
  /** Calls back in about `delay` milliseconds, perhaps early, and keeps the process alive even if that is Infinity. */
  after(delay: number, callback: () => void): void;
  cancel(): void;
}

const MAX_TIMEOUT_MS = 2 ** 31 - 1;
/** Node's timers are only good to a millisecond, so the last stretch is slept in naps with a turn between them. */
const TIMER_SLACK_MS = 1;
const NAP_MS = 0.2;

export class NodeEventLoop implements EventLoop {
  private immediate: NodeJS.Immediate | null = null;
  private timeout: NodeJS.Timeout | null = null;
  private napCell: Int32Array | null = null;

  soon(callback: () => void): void {
    this.cancel();
    this.immediate = setImmediate(callback);
  }

  after(delay: number, callback: () => void): void {
    this.cancel();
    if (delay >= 1 + TIMER_SLACK_MS) {
      this.timeout = setTimeout(callback, Math.min(delay - TIMER_SLACK_MS, MAX_TIMEOUT_MS));
      return;
    }
    Atomics.wait((this.napCell ??= new Int32Array(new SharedArrayBuffer(4))), 0, 0, Math.min(delay, NAP_MS));
    this.soon(callback);
  }

  cancel(): void {
    if (this.immediate !== null) clearImmediate(this.immediate);
    if (this.timeout !== null) clearTimeout(this.timeout);
    this.immediate = this.timeout = null;
  }
}

/** `RUBY_THREAD_TIMESLICE`, in milliseconds. */
export function configuredTimeslice(): number | undefined {
  const milliseconds = Number.parseInt(process.env.RUBY_THREAD_TIMESLICE ?? "", 10);
  return milliseconds >= 0 ? milliseconds : undefined;
}
