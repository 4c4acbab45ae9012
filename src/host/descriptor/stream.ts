import { readSync, writeSync } from "node:fs";
import { type ByteString, bytesFromBuffer } from "../../encoding/text.ts";
import { type HandleRequest, type StreamHandle, binding, check, failureOf } from "../bindings.ts";
import { type SystemFailure, errorCode } from "../errors.ts";
import { CHUNK_SIZE, Descriptor, READABLE, WRITABLE, type Watcher } from "./descriptor.ts";
import { descriptorTable, scratchBuffer } from "./descriptor.ts";
import { leaveToOthers, retire } from "./holders.ts";

/** A pipe that reports itself writable takes this much without waiting, and never splits it. */
const ATOMIC_WRITE = 4096;

/** Hearing of the same input this often costs as much as ceasing to watch and starting again. */
const MAX_REPORTS = 8;

let linesStayWhole = false;

/** From now on other workers write to the standard streams too, so no write to one may end in the middle of a line. */
export function keepLinesWhole(): void {
  linesStayWhole = true;
}

/** A write that ends at once leaves its request untouched, for the next. */
let spareRequest: HandleRequest | null = null;

function ignore(): void {}

function atomicLines(bytes: ByteString): ByteString {
  return bytes.length <= ATOMIC_WRITE
    ? bytes
    : bytes.slice(0, bytes.lastIndexOf("\n", ATOMIC_WRITE - 1) + 1 || ATOMIC_WRITE);
}

/** Streams with bytes that libuv has yet to write, closed ones included. */
export const drainingStreams = new Set<Descriptor>();

/**
 * A pipe, terminal or socket. Reads and writes are direct, non-blocking system calls, and libuv only tells when to
 * try again:
 *
 * - It is asked to read into an empty buffer, so it reports that there is input and consumes none.
 * - It has no such way for output. So when the kernel refuses a write, libuv takes a small piece of it, as if the
 *   kernel's buffer were that much larger, and the stream is writable again once that piece has gone.
 */
export class StreamDescriptor<Handle extends StreamHandle = StreamHandle> extends Descriptor {
  readonly handle: Handle;
  /** A named pipe reads as ended until its first writer comes, which is not yet the end. */
  awaitsWriter: boolean = false;
  protected readable: boolean = false;
  protected writable: boolean = true;
  /** From an operation that ended in the background. The next call throws it. */
  protected failure: SystemFailure | null = null;
  private number: number = -1;
  /** Other processes have the descriptor and expect it to block, so it is non-blocking only during each call. */
  protected shared: boolean = false;
  private reading: boolean = false;
  /** How often input has been reported since the last read. */
  private reports: number = 0;
  /** The last read took all that there was. */
  private drained: boolean = false;

  constructor(handle: Handle) {
    super();
    this.handle = handle;
    handle.useUserBuffer(scratchBuffer().subarray(0, 0));
    handle.onread = () => this.noteInput();
    // While a thread waits, the scheduler keeps the event loop alive.
    handle.unref();
    this.register();
  }

  static over(fd: number): StreamDescriptor {
    const handle = new (binding("pipe_wrap").Pipe)(0);
    check(handle.open(fd));
    return new StreamDescriptor(handle);
  }

  override get fd(): number {
    return this.number;
  }

  override get ready(): number {
    return (this.readable ? READABLE : 0) | (this.writable ? WRITABLE : 0);
  }

  override get needsPolling(): boolean {
    return true;
  }

  /** A read that fails costs three that succeed, since Node throws (bench/io/tcp_echo). */
  override get seemsEmpty(): boolean {
    return this.drained && this.reading && !this.readable;
  }

  override get isDraining(): boolean {
    return !this.writable;
  }

  override get isTerminal(): boolean {
    return binding("tty_wrap").isTTY(this.number);
  }

  override read(limit: number): ByteString | null {
    if (this.awaitsWriter) return null;
    this.readable = false;
    this.reports = 0;
    const buffer = scratchBuffer();
    const traceLimit = this.beginCall();
    try {
      const count = readSync(this.number, buffer, 0, Math.min(limit, CHUNK_SIZE), null);
      this.drained = count > 0 && count < Math.min(limit, CHUNK_SIZE);
      return bytesFromBuffer(buffer, 0, count);
    } catch (thrown) {
      if (errorCode(thrown) === "EAGAIN") return null;
      throw thrown;
    } finally {
      this.endCall(traceLimit);
    }
  }

  override write(bytes: ByteString): number {
    this.throwFailure();
    if (!this.writable) return 0;
    if (linesStayWhole && this.number <= 2) bytes = atomicLines(bytes);
    // This way to the system call is a microsecond shorter (bench/io/tcp_echo).
    if (bytes.length <= ATOMIC_WRITE && !this.shared && this.number > 2) return this.handOver(bytes);
    const piece = bytes.length > 4 * CHUNK_SIZE ? bytes.slice(0, 4 * CHUNK_SIZE) : bytes;
    const traceLimit = this.beginCall();
    try {
      return writeSync(this.number, piece, null, "latin1");
    } catch (thrown) {
      if (errorCode(thrown) === "EAGAIN") return this.handOver(bytes.slice(0, ATOMIC_WRITE));
      throw thrown;
    } finally {
      this.endCall(traceLimit);
    }
  }

  override share(): number {
    this.shared = true;
    this.handle.setBlocking(true);
    return this.number;
  }

  /** What another worker wrote could overtake what libuv still holds. */
  override get canLend(): boolean {
    return !this.isDraining;
  }

  override watch(watcher: Watcher): void {
    super.watch(watcher);
    if ((watcher.events & READABLE) !== 0) this.watchInput();
  }

  protected watchInput(): void {
    if (this.reading) return;
    this.reading = this.handle.readStart() === 0;
    // A stream that cannot be read will say why at once.
    if (!this.reading) this.noteInput();
  }

  /** A socket has no number until it is bound or connected. */
  protected register(): void {
    this.number = this.handle.fd;
    if (this.number >= 0) descriptorTable.set(this.number, this);
  }

  takeFailure(): SystemFailure | null {
    const failure = this.failure;
    this.failure = null;
    return failure;
  }

  protected throwFailure(): void {
    const failure = this.takeFailure();
    if (failure !== null) throw failure;
  }

  protected override dispose(): void {
    descriptorTable.delete(this.number);
    if (!drainingStreams.has(this)) this.letGo();
  }

  private letGo(): void {
    if (!leaveToOthers(this.number)) return this.closeHandle();
    this.handle.readStop();
    this.handle.onread = ignore;
    retire(this.handle);
  }

  protected closeHandle(): void {
    this.handle.close();
  }

  /**
   * Watching goes on between waits, which saves two system calls each, until input has been reported several times. The
   * kernel would go on repeating it while the reader queues for the GVL, which is quadratic in the number of connections.
   */
  private noteInput(): void {
    this.readable = true;
    this.awaitsWriter = false;
    this.notify(READABLE);
    if (++this.reports < MAX_REPORTS) return;
    this.handle.readStop();
    this.reading = false;
  }

  /** Node reports "try again" with an Error, whose stack trace would cost more than the call. */
  private beginCall(): number {
    if (this.shared) this.handle.setBlocking(false);
    const traceLimit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    return traceLimit;
  }

  private endCall(traceLimit: number): void {
    Error.stackTraceLimit = traceLimit;
    if (this.shared) this.handle.setBlocking(true);
  }

  /** libuv writes what the kernel takes now, and the rest in the background. */
  protected handOver(piece: ByteString): number {
    const { WriteWrap, streamBaseState, kLastWriteWasAsync } = binding("stream_wrap");
    const request = (spareRequest ??= new WriteWrap());
    const status = this.handle.writeLatin1String(request, piece);
    if (status === 0 && streamBaseState[kLastWriteWasAsync] === 0) return piece.length;
    spareRequest = null;
    check(status);
    request.oncomplete = (outcome) => this.noteWritten(outcome);
    this.writable = false;
    drainingStreams.add(this);
    return piece.length;
  }

  private noteWritten(status: number): void {
    if (status < 0) this.failure = failureOf(status);
    this.writable = true;
    drainingStreams.delete(this);
    if (this.isClosed) this.letGo();
    this.notify(WRITABLE);
  }
}
