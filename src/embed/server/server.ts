import { flushEverything, flushWithoutWaiting, unflushed } from "../../core/io/output.ts";
import { loadPath } from "../../core/loading/features.ts";
import { takeOverSignals } from "../../core/signal/trap.ts";
import { exitProcess } from "../../host/process.ts";
import { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import { currentThread } from "../../scheduler/current.ts";
import { interrupt, killOf } from "../../scheduler/interrupts.ts";
import { runMain } from "../../scheduler/scheduler.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { wait } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import type { Thrown } from "../../vm/frame.ts";
import { runTask } from "../../vm/task.ts";
import { type Ending, NIL, type ServerSettings, type Start, type ToClient, type ToServer } from "../protocol.ts";
import { HostCalls, startHostThread } from "./host-calls.ts";
import { describeFailure, perform } from "./jobs.ts";

/** How stale buffered standard output can get during a long call. */
const FLUSH_INTERVAL_MS = 50;

interface Call {
  readonly start: Start;
  /** Set while it can be interrupted. */
  thread: RThread | null;
  interruption: Thrown | null;
  isCancelled: boolean;
}

/**
 * Runs the embedding program's calls. The VM's main thread takes those that wait their turn, and the others get a
 * thread each. When none is in progress the main thread's Task ends, which stops the scheduler.
 */
export class Server {
  private readonly post: (message: ToClient) => void;
  private readonly host: HostCalls;
  private readonly calls: Map<number, Call> = new Map();
  private readonly turns: Set<Call> = new Set();
  private isServing: boolean = false;
  private isClosing: boolean = false;
  /** Set while the main thread has nothing to run. */
  private wakeMain: (() => void) | null = null;

  constructor(post: (message: ToClient) => void) {
    this.post = post;
    this.host = new HostCalls(post);
  }

  *prepare(settings: ServerSettings): Task {
    this.host.install();
    // No signal reaches this thread, but those that Ruby sends to its own process must not reach the host.
    takeOverSignals();
    for (const directory of settings.loadPath.toReversed()) {
      yield send(loadPath(), "unshift", yield send(classNamed("File"), "expand_path", newString(directory)));
    }
    return null;
  }

  receive(message: ToServer): void {
    switch (message.kind) {
      case "start":
        return this.accept({ start: message, thread: null, interruption: null, isCancelled: false });
      case "cancel":
        return this.cancel(this.calls.get(message.id));
      case "answer":
        return this.host.answer(message.id, message.answer);
      case "release":
        return this.host.values.exports.release(message.id);
      case "halt":
        return exitProcess(0);
    }
  }

  private accept(call: Call): void {
    this.calls.set(call.start.id, call);
    if (call.start.takesTurn) {
      this.turns.add(call);
      this.wakeMain?.();
    } else {
      startHostThread(() => runTask(this.run(call)));
    }
    if (this.isServing) return;
    this.isServing = true;
    void runMain(() => this.serve());
  }

  /** It is a kill, which no `rescue` can stop. */
  private cancel(call: Call | undefined): void {
    if (call === undefined) return;
    call.isCancelled = true;
    if (call.thread !== null) interrupt(call.thread, (call.interruption = killOf(call.thread)));
  }

  private *serve(): Task {
    const flusher = setInterval(() => {
      for (const io of unflushed()) if (io.number === 1) flushWithoutWaiting(io);
    }, FLUSH_INTERVAL_MS);
    while (this.calls.size > 0) {
      const [next] = this.turns;
      try {
        if (this.turns.delete(next)) yield* this.run(next);
        else yield* wait("exit", (wake) => void (this.wakeMain = wake));
      } catch (thrown) {
        this.share(thrown as Thrown);
      }
      this.wakeMain = null;
      currentThread().dying = false;
    }
    clearInterval(flusher);
    this.isServing = false;
    return null;
  }

  /** What would have ended a program, such as another thread's `exit`, ends the calls in progress. */
  private share(thrown: Thrown): void {
    for (const { thread } of this.calls.values()) {
      if (thread !== null) interrupt(thread, thrown instanceof RException ? thrown : killOf(thread));
    }
  }

  private *run(call: Call): Task {
    let ending: Ending | null = { value: NIL };
    try {
      if (!call.isCancelled) ending = yield* this.attempt(call);
      yield* flushEverything();
    } finally {
      this.calls.delete(call.start.id);
      if (ending !== null) this.post({ kind: "end", id: call.start.id, ending });
      if (this.calls.size === 0) this.wakeMain?.();
    }
    return null;
  }

  /** Null if `close` killed it, which the client learns when the VM has ended. */
  private *attempt(call: Call): Task<Ending | null> {
    const { values } = this.host;
    const thread = (call.thread = currentThread());
    let error: unknown;
    this.isClosing ||= call.start.job.op === "close";
    try {
      return { value: yield* values.write(yield* perform(call.start.job, values), call.start.form) };
    } catch (thrown) {
      error = thrown;
    } finally {
      call.thread = null;
      // A cancellation that came too late must not hit the next call.
      const others = thread.interrupts?.filter((pending) => pending !== call.interruption) ?? [];
      thread.interrupts = others.length === 0 ? null : others;
    }
    if (error instanceof RException) return { failure: yield* describeFailure(error, values) };
    return this.isClosing && !call.isCancelled ? null : { value: NIL };
  }
}
