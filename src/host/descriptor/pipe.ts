import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import type { ByteString } from "../../encoding/text.ts";
import { SystemFailure } from "../errors.ts";
import { ByteQueue } from "./byte-queue.ts";
import { CHUNK_SIZE, Descriptor, READABLE, WRITABLE, type Watcher, descriptorTable } from "./descriptor.ts";
import { makeFifos } from "./fifo.ts";
import { StreamDescriptor } from "./stream.ts";

const ATOMIC_WRITE = 4096;
const LARGEST_BATCH = 32;

const sparePipes: [reader: number, writer: number][] = [];
let batchSize = 2;

/** Node has no `pipe` call, so kernel pipes are named ones, made in batches by a program and unlinked at once. */
function kernelPipe(): [reader: number, writer: number] {
  if (sparePipes.length === 0) {
    const directory = mkdtempSync(`${process.getBuiltinModule("node:os").tmpdir()}/rutile-`);
    try {
      const paths = Array.from({ length: batchSize }, (_, index) => `${directory}/${index}`);
      makeFifos(paths, 0o600);
      for (const path of paths) {
        const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
        sparePipes.push([reader, openSync(path, constants.O_WRONLY | constants.O_NONBLOCK)]);
      }
    } finally {
      rmSync(directory, { recursive: true });
    }
    batchSize = Math.min(batchSize * 2, LARGEST_BATCH);
  }
  return sparePipes.shift()!;
}

/**
 * One end of a pipe. Most pipes join two threads, and those stay in memory, where they cost no system call.
 * A pipe moves to the kernel when something needs its number.
 */
class PipeEnd extends Descriptor {
  peer!: PipeEnd;
  private readonly isReader: boolean;
  /** The reader's. */
  private readonly held: ByteQueue = new ByteQueue();
  private kernel: StreamDescriptor | null = null;

  constructor(isReader: boolean) {
    super();
    this.isReader = isReader;
  }

  override get fd(): number {
    return this.inKernel().fd;
  }

  override get ready(): number {
    if (this.kernel !== null) return this.kernel.ready & (this.isReader ? READABLE : WRITABLE);
    if (this.isReader) return this.held.length > 0 || this.peer.isClosed ? READABLE : 0;
    return this.peer.isClosed || this.peer.held.length <= CHUNK_SIZE - ATOMIC_WRITE ? WRITABLE : 0;
  }

  override get needsPolling(): boolean {
    return this.kernel !== null;
  }

  override get seemsEmpty(): boolean {
    return this.kernel?.seemsEmpty ?? false;
  }

  override get isDraining(): boolean {
    return this.kernel?.isDraining ?? false;
  }

  override read(limit: number): ByteString | null {
    if (this.kernel !== null) return this.kernel.read(limit);
    if (!this.isReader) throw new SystemFailure("EBADF");
    if (this.held.length === 0) return this.peer.isClosed ? "" : null;
    const bytes = this.held.take(limit);
    if (this.peer.ready !== 0) this.peer.notify(WRITABLE);
    return bytes;
  }

  override write(bytes: ByteString): number {
    if (this.kernel !== null) return this.kernel.write(bytes);
    if (this.isReader) throw new SystemFailure("EBADF");
    const reader = this.peer;
    if (reader.isClosed) throw new SystemFailure("EPIPE");
    const room = CHUNK_SIZE - reader.held.length;
    if (room < Math.min(bytes.length, ATOMIC_WRITE)) return 0;
    const piece = bytes.length > room ? bytes.slice(0, room) : bytes;
    reader.held.push(piece);
    reader.notify(READABLE);
    return piece.length;
  }

  override share(): number {
    return this.inKernel().share();
  }

  override get canLend(): boolean {
    return this.inKernel().canLend;
  }

  override watch(watcher: Watcher): void {
    super.watch(watcher);
    this.kernel?.watch(watcher);
  }

  override unwatch(watcher: Watcher): void {
    super.unwatch(watcher);
    this.kernel?.unwatch(watcher);
  }

  protected override dispose(): void {
    if (this.kernel !== null) return this.kernel.release();
    this.held.takeAll();
    this.peer.notify(this.isReader ? WRITABLE : READABLE);
  }

  private inKernel(): StreamDescriptor {
    if (this.kernel === null) {
      const [reader, writer] = this.isReader ? [this, this.peer] : [this.peer, this];
      const [readerNumber, writerNumber] = kernelPipe();
      const output = StreamDescriptor.over(writerNumber);
      for (let rest = reader.held.takeAll(), count = 1; rest !== "" && count > 0; rest = rest.slice(count)) {
        count = output.write(rest);
      }
      if (writer.isClosed) output.release();
      else writer.adopt(output);
      if (reader.isClosed) closeSync(readerNumber);
      else reader.adopt(StreamDescriptor.over(readerNumber));
    }
    return this.kernel!;
  }

  adopt(kernel: StreamDescriptor): void {
    this.kernel = kernel;
    descriptorTable.set(kernel.fd, this);
    for (const watcher of this.watchers) kernel.watch(watcher);
  }
}

export function createPipe(): [reader: Descriptor, writer: Descriptor] {
  const reader = new PipeEnd(true);
  const writer = new PipeEnd(false);
  reader.peer = writer;
  writer.peer = reader;
  return [reader, writer];
}
