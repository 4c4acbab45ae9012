import { type ByteString, decodeUtf8 } from "../encoding/text.ts";
import { SystemFailure } from "./errors.ts";

// A VM that a Node program embeds is a guest in that program's process, on a worker thread of its own.

/** What a guest's thread and its Ractors' workers have in common. */
export interface GuestSetup {
  /** The memory of a `SharedDirectory`. */
  readonly directory: SharedArrayBuffer;
  /** The BroadcastChannel that takes captured output to the host. */
  readonly outputChannel: string;
  /** One Int32: how many bytes are in that channel. */
  readonly backlog: SharedArrayBuffer;
  readonly captured: readonly (1 | 2)[];
}

/** Where a worker finds the `GuestSetup`, in the environment data that it inherits. */
export const GUEST_KEY = "rutile:guest";

const PATH_MAX = 4096;

/** A working directory apart from the process's. Its memory holds the path's bytes, and then a zero. */
export class SharedDirectory {
  readonly memory: SharedArrayBuffer;
  private readonly bytes: Buffer;

  constructor(memory: SharedArrayBuffer = new SharedArrayBuffer(PATH_MAX)) {
    this.memory = memory;
    this.bytes = Buffer.from(memory);
  }

  get path(): ByteString {
    return this.bytes.toString("latin1", 0, this.bytes.indexOf(0));
  }

  set path(path: ByteString) {
    if (path.length >= PATH_MAX) throw new SystemFailure("ENAMETOOLONG");
    this.bytes.write(`${path}\0`, "latin1");
  }
}

/** Null when the process is rutile's own. */
export let guestDirectory: SharedDirectory | null = null;

export function isGuest(): boolean {
  return guestDirectory !== null;
}

export function useDirectory(directory: SharedDirectory): void {
  guestDirectory = directory;
}

/** The path as the system must be given it. */
export function anchored(path: ByteString): ByteString {
  return guestDirectory === null || /^(\/|\0|$)/.test(path) ? path : `${guestDirectory.path}/${path}`;
}

export function anchoredText(path: string): string {
  return /^(\/|\0|$)/.test(path) || guestDirectory === null ? path : `${decodeUtf8(guestDirectory.path)}/${path}`;
}
