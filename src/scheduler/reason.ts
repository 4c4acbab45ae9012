/** Why a thread or fiber waits. `Thread#status`, deadlock detection and the timeline all read it. */
export interface WaitReason {
  readonly name: string;
  /**
   * Who can end the wait, apart from its timeout. A Ractor whose threads all wait for "thread" is deadlocked, and
   * while anything waits for "host" the event loop gets frequent turns.
   */
  readonly endedBy: "thread" | "host" | "ractor" | "anyone";
  /** The fiber scheduler's method that stands in for blocking the thread. I/O has hooks of its own. */
  readonly hook: "block" | "kernel_sleep" | null;
  /** Whether `Thread#wakeup` ends it. */
  readonly wakeable: boolean;
}

function reason(name: string, endedBy: WaitReason["endedBy"], hook: WaitReason["hook"], wakeable: boolean): WaitReason {
  return { name, endedBy, hook, wakeable };
}

export const reasons = {
  sleep: reason("sleep", "anyone", "kernel_sleep", true),
  stop: reason("stop", "thread", null, true),
  condition: reason("condition", "thread", "kernel_sleep", true),
  mutex: reason("mutex", "thread", "block", false),
  queue: reason("queue", "thread", "block", false),
  join: reason("join", "thread", "block", false),
  /** For another thread's `require` or autoload. */
  load: reason("load", "thread", "block", false),
  /** For the other threads to end, as the program or a Ractor does. */
  exit: reason("exit", "anyone", null, false),
  ractor: reason("ractor", "ractor", null, false),
  io: reason("io", "host", null, false),
  process: reason("process", "host", null, false),
  host: reason("host", "host", null, false),
} as const;

export type ReasonName = keyof typeof reasons;
