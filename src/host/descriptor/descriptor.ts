import { type BigIntStats, fstatSync } from "node:fs";
import type { ByteString } from "../../encoding/text.ts";
import { SystemFailure } from "../errors.ts";

/** The values are those of `IO::READABLE` and `IO::WRITABLE`. */
export const READABLE = 1;
export const WRITABLE = 4;

/** The most that one call reads, and what a pipe holds. */
export const CHUNK_SIZE = 65536;

export interface Watcher {
  readonly events: number;
  /** Runs no Ruby and leaves the watcher in place. `events` is zero if the descriptor was closed. */
  notify(events: number): void;
}

/** The open descriptors that have a number. */
export const descriptorTable = new Map<number, Descriptor>();

/** An open file, pipe, terminal or socket. No method waits, and a failure is thrown for `errorCode`. */
export abstract class Descriptor {
  /** Node has no `dup`, so duplicates of an IO share one Descriptor and the last to leave closes it. */
  private users: number = 1;
  protected watchers: Watcher[] = [];

  abstract get fd(): number;

  /** Up to `limit` bytes; none at the end of the stream; null if that would have to wait. */
  abstract read(limit: number): ByteString | null;

  /** How many of the bytes were taken. Zero means that it would have to wait. */
  abstract write(bytes: ByteString): number;

  /** The events that are known to hold now. */
  abstract get ready(): number;

  protected abstract dispose(): void;

  /** Whether an event that `ready` lacks can be found out only by watching through a turn of the event loop. */
  get needsPolling(): boolean {
    return false;
  }

  /** Whether a reader that means to wait should do so without trying first, as the try would most likely fail. */
  get seemsEmpty(): boolean {
    return false;
  }

  /** Whether some bytes that `write` took have yet to reach the kernel. */
  get isDraining(): boolean {
    return false;
  }

  get isSeekable(): boolean {
    return false;
  }

  /** Whether reading more than was asked for is harmless. From a pipe, the rest may be meant for another process. */
  get allowsReadAhead(): boolean {
    return this.isSeekable;
  }

  /** How much to ask for when filling a buffer. */
  get readAhead(): number {
    return CHUNK_SIZE;
  }

  get isTerminal(): boolean {
    return false;
  }

  get position(): number {
    throw new SystemFailure("ESPIPE");
  }

  set position(_position: number) {
    throw new SystemFailure("ESPIPE");
  }

  stat(): BigIntStats {
    return fstatSync(this.fd, { bigint: true });
  }

  /** The number to give to a child process, or to another worker. */
  share(): number {
    return this.fd;
  }

  /** Whether another worker could use it too. */
  get canLend(): boolean {
    return false;
  }

  /** From now on another worker uses it too. */
  lend(): void {}

  watch(watcher: Watcher): void {
    this.watchers.push(watcher);
  }

  unwatch(watcher: Watcher): void {
    const watchers = this.watchers;
    if (watchers.length === 1 && watchers[0] === watcher) watchers.pop();
    else this.watchers = watchers.filter((other) => other !== watcher);
  }

  notify(events: number): void {
    for (const watcher of this.watchers) if ((watcher.events & events) !== 0) watcher.notify(watcher.events & events);
  }

  retain(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (this.users <= 0) throw new SystemFailure("EBADF");
    if (--this.users === 0) this.dispose();
  }

  get isClosed(): boolean {
    return this.users <= 0;
  }
}

let scratch: Buffer | undefined;

/** Where reads land before they become a byte string. */
export function scratchBuffer(): Buffer {
  return (scratch ??= Buffer.allocUnsafeSlow(CHUNK_SIZE));
}
