import type { BroadcastChannel, MessagePort, Worker } from "node:worker_threads";
import { type ByteString, encodeUtf8 } from "../encoding/text.ts";
import { assetPath } from "./assets.ts";
import { GUEST_KEY, type GuestSetup, SharedDirectory } from "./guest.ts";
import { WORKER_LIMITS } from "./worker-pool.ts";

// The embedding program's side of a guest.

export type CapturedOutput = readonly [stream: 1 | 2, bytes: ByteString];

export interface GuestOptions {
  /** For the worker's entry. */
  readonly settings: unknown;
  readonly directory: string | undefined;
  readonly environment: Readonly<Record<string, string | undefined>> | undefined;
  readonly heapLimitMb: number | undefined;
  readonly sinks: Readonly<Record<1 | 2, ((bytes: Uint8Array) => void) | undefined>>;
}

export interface GuestListener<Message> {
  receive(message: Message): void;
  /** The thread has ended, with the status that it chose or the error that killed it. */
  ended(outcome: number | Error): void;
}

function resolveDirectory(path: string): ByteString {
  return encodeUtf8(process.getBuiltinModule("node:fs").realpathSync.native(`${path}/`));
}

/** It keeps the process alive only while `holdProcess` says so. */
export class GuestThread<Sent, Received> {
  private readonly worker: Worker;
  private readonly output: BroadcastChannel;
  private readonly backlog: Int32Array<SharedArrayBuffer> = new Int32Array(new SharedArrayBuffer(4));
  private readonly sinks: GuestOptions["sinks"];

  constructor(options: GuestOptions, listener: GuestListener<Received>) {
    const threads = process.getBuiltinModule("node:worker_threads");
    const directory = new SharedDirectory();
    directory.path = resolveDirectory(options.directory ?? ".");
    this.sinks = options.sinks;
    const setup: GuestSetup = {
      directory: directory.memory,
      outputChannel: `${GUEST_KEY}:${crypto.randomUUID()}`,
      backlog: this.backlog.buffer,
      captured: ([1, 2] as const).filter((stream) => options.sinks[stream] !== undefined),
    };
    const variables = Object.entries(options.environment ?? process.env);
    this.worker = new threads.Worker(assetPath("guest-worker.cjs"), {
      workerData: { setup, settings: options.settings },
      env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
      execArgv: [],
      // Otherwise Node would pipe its output to ours, and make our descriptors non-blocking.
      stdout: true,
      stderr: true,
      trackUnmanagedFds: false,
      resourceLimits: { ...WORKER_LIMITS, maxOldGenerationSizeMb: options.heapLimitMb },
    });
    this.output = new threads.BroadcastChannel(setup.outputChannel);
    this.output.onmessage = (event) => this.deliver((event as MessageEvent).data as CapturedOutput);
    let failure: Error | null = null;
    this.worker.on("error", (error) => (failure = error));
    this.worker.on("message", (message: Received) => this.afterOutput(() => listener.receive(message)));
    this.worker.on("exit", (status) =>
      this.afterOutput(() => {
        this.output.close();
        listener.ended(failure ?? status);
      }),
    );
    this.output.unref();
    this.worker.unref();
  }

  post(message: Sent): void {
    this.worker.postMessage(message);
  }

  holdProcess(holds: boolean): void {
    if (holds) this.worker.ref();
    else this.worker.unref();
  }

  kill(): void {
    void this.worker.terminate();
  }

  /** What was written before a message was sent reaches its sink first. */
  private afterOutput(action: () => void): void {
    try {
      for (let due = Atomics.load(this.backlog, 0); due > 0;) {
        const { receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
        const output = receiveMessageOnPort(this.output as unknown as MessagePort)?.message as
          CapturedOutput | undefined;
        if (output === undefined) break;
        due -= output[1].length;
        this.deliver(output);
      }
    } finally {
      action();
    }
  }

  private deliver([stream, bytes]: CapturedOutput): void {
    Atomics.sub(this.backlog, 0, bytes.length);
    Atomics.notify(this.backlog, 0);
    this.sinks[stream]!(Buffer.from(bytes, "latin1"));
  }
}
