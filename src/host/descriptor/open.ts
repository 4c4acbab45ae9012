import { constants, fstatSync, openSync } from "node:fs";
import type { ByteString } from "../../encoding/text.ts";
import { binding } from "../bindings.ts";
import { SystemFailure } from "../errors.ts";
import { nodePath } from "../file-system.ts";
import { type Descriptor, descriptorTable } from "./descriptor.ts";
import { FileDescriptor, kernelState } from "./file.ts";
import { StreamDescriptor } from "./stream.ts";

function streamKind(fd: number): "pipe" | "other" | null {
  const stats = fstatSync(fd);
  if (stats.isFIFO()) return "pipe";
  return stats.isSocket() || (stats.isCharacterDevice() && binding("tty_wrap").isTTY(fd)) ? "other" : null;
}

/** Never waits: opening a named pipe to write fails with ENXIO until it has a reader. */
export function openDescriptor(path: ByteString, flags: number, permissions: number): Descriptor {
  const standard = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].indexOf(path);
  // A socket cannot be opened by name, and that is what a Node parent gives its children.
  if (standard >= 0 && fstatSync(standard).isSocket()) return descriptorNumbered(standard).retain();
  const fd = openSync(nodePath(path), flags | constants.O_NONBLOCK, permissions);
  const kind = streamKind(fd);
  if (kind === null) return new FileDescriptor(fd, (flags & constants.O_APPEND) !== 0, false);
  const stream = StreamDescriptor.over(fd);
  const waitsToRead = (flags & (constants.O_WRONLY | constants.O_RDWR | constants.O_NONBLOCK)) === 0;
  stream.awaitsWriter = kind === "pipe" && waitsToRead && !/^\/(dev|proc)\//.test(path);
  return stream;
}

/** The descriptor with this number, which may be one that the process inherited. */
export function descriptorNumbered(fd: number): Descriptor {
  if (fd < 0) throw new SystemFailure("EBADF");
  const known = descriptorTable.get(fd);
  if (known !== undefined) return known;
  if (streamKind(fd) === null) return new FileDescriptor(fd, false, true);
  const stream = StreamDescriptor.over(fd);
  stream.share();
  return stream;
}

/** The flags that a descriptor was opened with, where the system tells. */
export function openFlagsOf(fd: number): number | null {
  return kernelState(fd)?.flags ?? null;
}
