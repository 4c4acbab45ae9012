import type { RIO } from "../../../core/io/io.ts";
import { signalName } from "../../../core/signal/names.ts";
import { type ByteString, decodeUtf8, encodeUtf8 } from "../../../encoding/text.ts";
import { Descriptor, READABLE, WRITABLE, descriptorTable } from "../../../host/descriptor/descriptor.ts";
import { FileDescriptor } from "../../../host/descriptor/file.ts";
import { openDescriptor } from "../../../host/descriptor/open.ts";
import { getVariable, setVariable, variableNames } from "../../../host/environment.ts";
import { OPEN_FLAGS, changeDirectory } from "../../../host/file-system.ts";
import { currentDirectory } from "../../../host/files.ts";
import { writeDirectly } from "../../../host/process.ts";
import type { Simulation } from "../../../host/simulation.ts";
import { MemoryNetwork } from "../../../host/socket/memory-socket.ts";
import type { Argument } from "../../../object/method-entry.ts";
import { Dice } from "../hashing.ts";
import type { Effect } from "../schedule.ts";
import type { Run } from "./run.ts";

/** 2026-01-01 00:00 UTC, which is when every run starts. */
const START_SECONDS = 1_767_225_600;
const KEPT_OUTPUT = 4096;
const HARMLESS_SIGNALS = ["CHLD", "CONT", "URG", "WINCH"];

let nowhere: Descriptor | undefined;

/** Stands in for the standard streams. There is nothing to read, and the end of what is written is kept. */
class Capture extends Descriptor {
  override readonly fd: number;
  private readonly outside: Outside;

  constructor(fd: number, outside: Outside) {
    super();
    this.fd = fd;
    this.outside = outside;
  }

  override get ready(): number {
    return READABLE | WRITABLE;
  }

  override read(): ByteString {
    return "";
  }

  override write(bytes: ByteString): number {
    this.outside.print(this.fd, bytes);
    return bytes.length;
  }

  override share(): number {
    return this.outside.echoes && this.fd > 0
      ? this.fd
      : (nowhere ??= openDescriptor("/dev/null", OPEN_FLAGS.O_RDWR, 0)).fd;
  }

  protected override dispose(): void {}
}

/** Where a replay's output goes. */
export type Echo = (fd: number, bytes: ByteString) => void;

export function writeBytes(fd: number, bytes: ByteString): void {
  writeDirectly(fd === 2 ? 2 : 1, Buffer.from(bytes, "latin1"));
}

/** The world around one run: what is simulated, and what the program does to the rest. */
export class Outside implements Simulation {
  readonly network: MemoryNetwork = new MemoryNetwork();
  /** Programs size their pools by it, and a token must replay anywhere. */
  readonly processorCount: number = 2;
  readonly streams: readonly Descriptor[] = [0, 1, 2].map((fd) => new Capture(fd, this));
  readonly effects: Effect[] = [];
  /** Whether the program has started something that can end a wait in real time. */
  mayWakeThreads: boolean = false;
  private readonly run: Run;
  private readonly echo: Echo | null;
  private readonly inherited: ReadonlySet<Descriptor> = new Set(descriptorTable.values());
  private readonly restorers: Map<string, () => void> = new Map();
  private output: ByteString = "";
  private readonly signalHandlers: Map<number, (() => void) | null> = new Map();
  private dice: Dice | null = null;

  constructor(run: Run, echo: Echo | null) {
    this.run = run;
    this.echo = echo;
  }

  get echoes(): boolean {
    return this.echo !== null;
  }

  /** The end of it. */
  get printed(): string {
    return decodeUtf8(this.output.slice(-KEPT_OUTPUT));
  }

  get usesRandomness(): boolean {
    return this.dice !== null;
  }

  wallClock(): [seconds: number, nanoseconds: number] {
    const { clock } = this.run.scheduler;
    clock.now();
    const seconds = Math.floor(clock.elapsedMs / 1000);
    return [START_SECONDS + seconds, Math.floor((clock.elapsedMs - seconds * 1000) * 1e6)];
  }

  processorSeconds(): number {
    return this.run.scheduler.steps / 1e6;
  }

  randomWord(): number {
    return (this.dice ??= new Dice(this.run.schedule.seed)).word();
  }

  setSignalHandler(signal: number, handler: (() => void) | null): void {
    this.signalHandlers.set(signal, handler);
  }

  receiveSignal(signal: number, inherited: (() => void) | null): void {
    const { history, scheduler } = this.run;
    const [main] = scheduler.actors;
    const handler = this.signalHandlers.has(signal) ? this.signalHandlers.get(signal) : inherited;
    if (scheduler.actor !== main) history.interrupt(main);
    if (handler) handler();
    else if (!HARMLESS_SIGNALS.includes(signalName(signal) ?? "")) this.run.exit(128 + signal);
  }

  signalOthers(): void {
    this.note("signals another process", true);
  }

  print(fd: number, bytes: ByteString): void {
    this.echo?.(fd, bytes);
    this.output += bytes;
    if (this.output.length > 4 * KEPT_OUTPUT) this.output = this.output.slice(-KEPT_OUTPUT);
  }

  note(what: string, wakesThreads: boolean): void {
    this.mayWakeThreads ||= wakesThreads;
    if (this.effects.some((effect) => effect.what === what)) return;
    this.effects.push({ what, location: this.run.narrator?.location() ?? null });
  }

  isStandard({ descriptor }: RIO, call: string): boolean {
    if (descriptor === this.streams[0] && /read|get|each/.test(call))
      this.note("reads standard input, which is empty", false);
    return descriptor instanceof Capture;
  }

  /** Notes whether an IO that has just been used leads out of the program. */
  inspect({ descriptor, writable }: RIO): void {
    if (descriptor instanceof FileDescriptor) {
      if (writable) this.note("writes to a file", false);
    } else if (descriptor?.needsPolling || (descriptor && "send" in descriptor)) {
      this.note("uses a socket or pipe of the system's", true);
    }
  }

  /** `save` runs only the first time for each name, and gives what puts things back. */
  restoreLater(name: string, save: () => () => void): void {
    if (!this.restorers.has(name)) this.restorers.set(name, save());
  }

  /** Leaves the process as the next run expects to find it. */
  cleanUp(closesDescriptors: boolean): void {
    for (const restore of this.restorers.values()) restore();
    this.network.forgetNumbers();
    if (!closesDescriptors) return;
    for (const [fd, descriptor] of descriptorTable) {
      if (fd <= 2 || descriptor === nowhere || this.inherited.has(descriptor)) continue;
      while (!descriptor.isClosed) descriptor.release();
    }
  }
}

function saveEnvironment(): () => void {
  const saved = new Map(variableNames().map((name) => [name, getVariable(name)]));
  return () => new Set([...variableNames(), ...saved.keys()]).forEach((name) => setVariable(name, saved.get(name)));
}

function saveDirectory(): () => void {
  const directory = encodeUtf8(currentDirectory());
  return () => changeDirectory(directory);
}

/** What a builtin's call means for the search as a whole. */
type Consequence = (run: Run, args: Argument[]) => void;

function noting(what: string, wakesThreads: boolean): Consequence {
  return ({ outside }) => outside.note(what, wakesThreads);
}

const CONSEQUENCES: readonly (readonly [RegExp, Consequence])[] = [
  [/^%Primitive#spawn$/, noting("starts a process", true)],
  [
    /^File[#.](unlink|rename|link|symlink|l?chmod|l?chown|l?utime|truncate|mkfifo|flock|umask)$|^Dir\.(mkdir|rmdir)$/,
    noting("changes files", false),
  ],
  [/^Socket\.__name_of$/, noting("looks up a host", true)],
  [
    /^Socket\.__addresses_of$/,
    ({ outside }, [name]) => (name as { text?: string }).text !== "localhost" && outside.note("looks up a host", true),
  ],
  [/^GC\.start$|[#.]garbage_collect$/, noting("depends on garbage collection", true)],
  [
    /^%Primitive#environment_set$|^EnvironmentMethods#\[\]=$/,
    ({ outside }) => outside.restoreLater("environment", saveEnvironment),
  ],
  [
    /^%Primitive#directory_change$/,
    ({ outside }) => {
      outside.note("changes directory", false);
      outside.restoreLater("directory", saveDirectory);
    },
  ],
  [
    /^(Kernel|Process)[#.]exit!$/,
    (run, [status = false]) => run.exit(typeof status === "number" ? status : Number(!status)),
  ],
  [/^%Primitive#exit_like$/, (run) => run.refuse("it calls exec")],
  [
    /^TracePoint[#.](enable|trace)$|[#.](set|add)_trace_func$|^Coverage[#.](start|setup)$/,
    (run) => run.refuse("it traces itself"),
  ],
];

export function effectOf(label: string): Consequence | null {
  return CONSEQUENCES.find(([pattern]) => pattern.test(label))?.[1] ?? null;
}
