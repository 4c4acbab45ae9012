import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { type ByteString, bytesFromBuffer } from "../../encoding/text.ts";
import { SystemFailure } from "../errors.ts";
import { CHUNK_SIZE, Descriptor, READABLE, WRITABLE, descriptorTable, scratchBuffer } from "./descriptor.ts";
import { leaveToOthers } from "./holders.ts";

/** After a seek, the next is likely to come soon. Each read in sequence then asks for four times as much. */
const READ_AHEAD_AFTER_SEEK = 1024;

/** What Linux tells about an open descriptor, or null on other systems. */
export function kernelState(fd: number): { position: number; flags: number } | null {
  try {
    const [, position, flags] = /pos:\s*(\d+)\s+flags:\s*(\d+)/.exec(
      readFileSync(`/proc/self/fdinfo/${fd}`, "latin1"),
    )!;
    return { position: Number(position), flags: parseInt(flags, 8) };
  } catch {
    return null;
  }
}

/**
 * A file or device that never makes its user wait.
 *
 * Node has no `lseek`. So the kernel's offset, which other processes may share, serves until the first seek,
 * and from then on each call names its position.
 */
export class FileDescriptor extends Descriptor {
  private readonly number: number;
  private readonly appends: boolean;
  /** The descriptor that does the work. It differs from `number` once `share` has had to reopen the file. */
  private channel: number;
  /** The kernel's offset, or NaN if an append or another process may have moved it. */
  private offset: number;
  private sought: number | null = null;
  private shared: boolean;
  private window: number = CHUNK_SIZE;
  /** Something other than this VM opened it. */
  readonly isInherited: boolean;

  constructor(fd: number, appends: boolean, shared: boolean) {
    super();
    this.number = this.channel = fd;
    this.appends = appends;
    this.shared = this.isInherited = shared;
    this.offset = 0;
    descriptorTable.set(fd, this);
  }

  override get fd(): number {
    return this.number;
  }

  override get ready(): number {
    return READABLE | WRITABLE;
  }

  override get isSeekable(): boolean {
    return true;
  }

  override get readAhead(): number {
    return this.window;
  }

  override get position(): number {
    return this.sought ?? this.kernelOffset();
  }

  override set position(position: number) {
    if (position < 0) throw new SystemFailure("EINVAL");
    // After an append, asking for the kernel's offset takes several system calls.
    this.sought = position === (this.shared ? this.kernelOffset() : this.offset) ? null : position;
    this.window = READ_AHEAD_AFTER_SEEK;
  }

  override read(limit: number): ByteString {
    const bytes = this.readAt(limit, this.sought);
    this.advance(bytes.length);
    if (this.window < CHUNK_SIZE) this.window *= 4;
    return bytes;
  }

  override write(bytes: ByteString): number {
    if (this.appends) {
      this.sought = null;
      this.offset = NaN;
    }
    const count = this.writeAt(bytes, this.sought);
    this.advance(count);
    return count;
  }

  readAt(limit: number, position: number | null): ByteString {
    const buffer = scratchBuffer();
    return bytesFromBuffer(buffer, 0, readSync(this.channel, buffer, 0, Math.min(limit, CHUNK_SIZE), position));
  }

  writeAt(bytes: ByteString, position: number | null): number {
    return writeSync(this.channel, bytes, position, "latin1");
  }

  override share(): number {
    if (this.sought !== null) this.moveKernelOffset(this.sought);
    this.shared = true;
    return this.channel;
  }

  get hasSought(): boolean {
    return this.sought !== null;
  }

  override get canLend(): boolean {
    return this.channel === this.number;
  }

  override lend(): void {
    this.shared = true;
  }

  protected override dispose(): void {
    descriptorTable.delete(this.number);
    if (this.channel !== this.number) closeSync(this.channel);
    if (this.number > 2 && !leaveToOthers(this.number)) closeSync(this.number);
  }

  private advance(count: number): void {
    if (this.sought === null) this.offset += count;
    else this.sought += count;
  }

  private kernelOffset(): number {
    if (this.shared || Number.isNaN(this.offset)) {
      this.offset = kernelState(this.channel)?.position ?? (this.offset || fstatSync(this.channel).size);
    }
    return this.offset;
  }

  /** The only way to an offset is to open the file afresh and read up to it. */
  private moveKernelOffset(target: number): void {
    const flags = kernelState(this.channel)?.flags;
    if (flags === undefined || (this.appends && (flags & constants.O_RDWR) === 0)) return;
    const access = (flags & (constants.O_WRONLY | constants.O_RDWR)) === 0 ? constants.O_RDONLY : constants.O_RDWR;
    const reopened = openSync(`/proc/self/fd/${this.channel}`, access | (flags & constants.O_APPEND));
    if (this.channel !== this.number) closeSync(this.channel);
    this.channel = reopened;
    this.sought = null;
    this.offset = 0;
    while (this.offset < target && this.read(target - this.offset) !== "");
  }
}
