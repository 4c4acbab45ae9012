import { binding, check } from "../bindings.ts";
import type { Family } from "../socket/socket.ts";
import { StreamSocket, TcpSocket, UnixSocket } from "../socket/stream-socket.ts";
import type { Descriptor } from "./descriptor.ts";
import { FileDescriptor } from "./file.ts";
import { descriptorNumbered } from "./open.ts";
import { StreamDescriptor } from "./stream.ts";

// Workers share the process's descriptors, so giving one to another worker is giving its number.

/** The position of a file is null for one that is appended to. */
export type Handover = [kind: "standard" | "file" | "stream" | Family, fd: number, position: number | null];

export function isStandard(descriptor: Descriptor): boolean {
  return descriptor.fd >= 0 && descriptor.fd <= 2;
}

/** What another worker needs, once this one has called `surrender`. */
export function describeHandover(descriptor: Descriptor, appends: boolean): Handover {
  if (isStandard(descriptor)) return ["standard", descriptor.fd, null];
  if (descriptor instanceof FileDescriptor) return ["file", descriptor.fd, appends ? null : descriptor.position];
  return [descriptor instanceof StreamSocket ? descriptor.family : "stream", descriptor.fd, null];
}

export function takeOver([kind, fd, position]: Handover): Descriptor {
  if (kind === "standard") return descriptorNumbered(fd).retain();
  if (kind === "stream") return StreamDescriptor.over(fd);
  if (kind === "file") {
    const file = new FileDescriptor(fd, position === null, true);
    if (position !== null) file.position = position;
    return file;
  }
  if (kind === "unix") {
    const pipe = new (binding("pipe_wrap").Pipe)(0);
    check(pipe.open(fd));
    return new UnixSocket(pipe);
  }
  const handle = new (binding("tcp_wrap").TCP)(0);
  check(handle.open(fd));
  return new TcpSocket(kind, handle);
}
