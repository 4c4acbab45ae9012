import { closeSync, openSync } from "node:fs";
import { errorCode } from "../errors.ts";

// Workers share the process's descriptors, and Node has no `dup`. So several workers can hold one number, each through
// a Descriptor of its own, and the last to let go closes it.

/** Linux gives no higher number unless it is reconfigured. */
export const MAX_SHARED_FD = 2 ** 20;

/** For each number, how many hold it beyond the first. */
let others: Int32Array<SharedArrayBuffer> | null = null;

export function holderMemory(): SharedArrayBuffer {
  return (others ??= new Int32Array(new SharedArrayBuffer(4 * MAX_SHARED_FD))).buffer;
}

export function shareHolders(memory: SharedArrayBuffer): void {
  others = new Int32Array(memory);
}

export function addHolder(fd: number): void {
  holderMemory();
  Atomics.add(others!, fd, 1);
}

/** False if the caller is the last, and so must close it. */
export function leaveToOthers(fd: number): boolean {
  if (others === null || fd < 0 || fd >= MAX_SHARED_FD) return false;
  for (;;) {
    const count = Atomics.load(others, fd);
    if (count === 0) return false;
    if (Atomics.compareExchange(others, fd, count, count - 1) === count) return true;
  }
}

interface Handle {
  readonly fd: number;
  close(): void;
}

const retired = new Map<number, Handle[]>();
let retiredSinceSweep = 0;

/** For an idle handle whose descriptor is now another's. libuv cannot free it without closing its number. */
export function retire(handle: Handle): void {
  const handles = retired.get(handle.fd) ?? [];
  retired.set(handle.fd, handles);
  handles.push(handle);
  if (++retiredSinceSweep > 64 + retired.size) sweepRetired();
}

/** Frees the handles whose numbers are free, by giving each something harmless to close. */
function sweepRetired(): void {
  const fillers: number[] = [];
  let highest = 0;
  for (const fd of retired.keys()) highest = Math.max(highest, fd);
  retiredSinceSweep = 0;
  try {
    for (let fd = 0; fd <= highest;) {
      // The system gives the lowest number that is free.
      fd = openSync("/dev/null", "r");
      const handle = retired.get(fd)?.pop();
      if (handle !== undefined) {
        handle.close();
      } else {
        retired.delete(fd);
        fillers.push(fd);
      }
    }
  } catch (thrown) {
    if (errorCode(thrown) === null) throw thrown;
  } finally {
    for (const fd of fillers) closeSync(fd);
  }
}
