import { type GuestOptions, GuestThread } from "../../host/guest-thread.ts";
import { type Answer, type Ending, Imports, type Job, NIL, type Question, type ResultForm } from "../protocol.ts";
import type { RubyFailure, ToClient, ToServer } from "../protocol.ts";
import { ClientValues, type Wrappers } from "./values.ts";

/** How long a VM has to end itself, which also closes its files, before its thread is killed. */
const HALT_PATIENCE_MS = 250;
/** How long `close` waits for the `ensure` clauses of a cancelled call. */
const CANCEL_PATIENCE_MS = 5000;

interface Pending {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface JobOptions {
  readonly signal?: AbortSignal | undefined;
  readonly form: ResultForm;
}

/** The failure of every call that was in progress when the VM's thread ended by itself. */
function lossOf(outcome: number | Error): RubyFailure {
  const status = typeof outcome === "number" ? outcome : undefined;
  const isFull = (outcome as { code?: string }).code === "ERR_WORKER_OUT_OF_MEMORY";
  const rubyClass = status !== undefined ? "SystemExit" : isFull ? "NoMemoryError" : "Rutile::InternalError";
  const message = typeof outcome === "number" ? "exit!" : isFull ? "failed to allocate memory" : outcome.message;
  return {
    rubyClass,
    message,
    report: `${message} (${rubyClass})\n`,
    backtrace: [],
    status,
    exception: NIL,
    cause: null,
  };
}

/** The embedding program's end of one VM. */
export class Connection {
  readonly values: ClientValues;
  private readonly thread: GuestThread<ToServer, ToClient>;
  private readonly pending: Map<number, Pending> = new Map();
  /** Calls that have been rejected, and that Ruby has yet to leave. */
  private readonly cancelled: Set<number> = new Set();
  private readonly openQuestions: Set<number> = new Set();
  private readonly ended: Promise<void>;
  private jobCount: number = 0;
  private state: "open" | "closing" | "halting" | "ended" = "open";

  constructor(options: GuestOptions, wrappers: Wrappers) {
    this.values = new ClientValues(new Imports((id) => this.thread.post({ kind: "release", id })), wrappers);
    let announceEnd!: () => void;
    this.ended = new Promise((resolve) => (announceEnd = resolve));
    this.thread = new GuestThread(options, {
      receive: (message) => this.receive(message),
      ended: (outcome) => {
        this.rejectAll(outcome);
        announceEnd();
      },
    });
  }

  get isClosed(): boolean {
    return this.state !== "open";
  }

  /** `describe` is called only if the job can start. */
  start<T>(describe: () => Job, { signal, form }: JobOptions): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      signal?.throwIfAborted();
      // A callback may be waiting for this call, so it cannot wait for the call that made the callback.
      const mayBeNested = this.openQuestions.size > 0;
      if (this.state !== "open" && !(this.state === "closing" && mayBeNested)) throw new Error("this Ruby is closed");
      const job = describe();
      const id = ++this.jobCount;
      this.thread.post({ kind: "start", id, job, form, takesTurn: job.op !== "call" && !mayBeNested });
      const abort = (): void => this.cancel(id, signal!.reason);
      signal?.addEventListener("abort", abort);
      const settling = (settle: (outcome: never) => void) => (outcome: unknown) => {
        signal?.removeEventListener("abort", abort);
        this.pending.delete(id);
        this.holdProcess();
        settle(outcome as never);
      };
      this.pending.set(id, { resolve: settling(resolve), reject: settling(reject) });
      this.holdProcess();
    });
  }

  close(): Promise<void> {
    if (this.state !== "open") return this.ended;
    this.state = "closing";
    this.thread.post({ kind: "start", id: 0, job: { op: "close" }, form: "plain", takesTurn: true });
    this.holdProcess();
    if (this.cancelled.size > 0) this.giveUpLater();
    return this.ended;
  }

  terminate(): Promise<void> {
    if (this.state === "halting" || this.state === "ended") return this.ended;
    this.state = "halting";
    this.thread.post({ kind: "halt" });
    this.holdProcess();
    setTimeout(() => this.thread.kill(), HALT_PATIENCE_MS).unref();
    return this.ended;
  }

  private holdProcess(): void {
    this.thread.holdProcess(this.pending.size > 0 || this.state !== "open");
  }

  private cancel(id: number, reason: unknown): void {
    this.cancelled.add(id);
    this.thread.post({ kind: "cancel", id });
    this.pending.get(id)!.reject(reason);
    if (this.state === "closing") this.giveUpLater();
  }

  private giveUpLater(): void {
    setTimeout(() => this.cancelled.size > 0 && void this.terminate(), CANCEL_PATIENCE_MS).unref();
  }

  private receive(message: ToClient): void {
    if (message.kind === "end") this.finish(message.id, message.ending);
    else if (message.kind === "ask") void this.answer(message.id, message.question);
    else if (message.kind === "withdraw") this.openQuestions.delete(message.id);
    else this.values.exports.release(message.id);
  }

  private finish(id: number, ending: Ending): void {
    // Reading it makes the handles, whose collection releases the objects even if nobody wants the result.
    const outcome = "value" in ending ? this.values.read(ending.value) : this.values.readFailure(ending.failure);
    this.cancelled.delete(id);
    this.pending.get(id)?.["value" in ending ? "resolve" : "reject"](outcome);
  }

  private async answer(id: number, question: Question): Promise<void> {
    let answer: Answer;
    this.openQuestions.add(id);
    try {
      answer = { value: this.values.write(await this.perform(question)) };
    } catch (thrown) {
      answer = { failure: this.values.writeFailure(thrown) };
    }
    this.openQuestions.delete(id);
    this.thread.post({ kind: "answer", id, answer });
  }

  private perform({ op, target: id, name, operands }: Question): unknown {
    const target = this.values.exports.get(id) as Record<string, unknown>;
    const args = this.values.read(operands) as unknown[];
    if (op === "await") return target;
    if (op === "get") return target[name];
    const callee = op === "apply" ? target : target[name];
    if (typeof callee !== "function") throw new TypeError(`${name} is not a function`);
    return Reflect.apply(callee, op === "apply" ? undefined : target, args);
  }

  private rejectAll(outcome: number | Error): void {
    const wasAsked = this.state !== "open" && outcome === 0;
    const wasHalted = this.state === "halting";
    this.state = "ended";
    this.values.exports.clear();
    for (const pending of this.pending.values()) {
      pending.reject(
        wasAsked || wasHalted ? new Error("this Ruby is closed") : this.values.readFailure(lossOf(outcome)),
      );
    }
  }
}
