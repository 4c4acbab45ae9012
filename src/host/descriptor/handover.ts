import { DatagramSocket, type DatagramState } from "../socket/datagram-socket.ts";
import { type StreamState, StreamSocket, TcpSocket, UnixSocket } from "../socket/stream-socket.ts";
import { type Descriptor, descriptorTable } from "./descriptor.ts";
import { FileDescriptor } from "./file.ts";
import { MAX_SHARED_FD, addHolder, leaveToOthers } from "./holders.ts";
import { descriptorNumbered } from "./open.ts";
import { StreamDescriptor } from "./stream.ts";

/** What another worker needs to use a descriptor too. The number is negative for a socket that has none yet. */
export type Handover = { readonly fd: number } & (
  | { readonly kind: "standard" | "stream" }
  /** Without a position it follows the kernel's. */
  | { readonly kind: "file"; readonly appends: boolean; readonly position: number | null }
  | { readonly kind: "socket"; readonly state: StreamState }
  | { readonly kind: "datagram"; readonly state: DatagramState }
);

export function isStandard(descriptor: Descriptor): boolean {
  return descriptor.fd >= 0 && descriptor.fd <= 2;
}

export function canHandOver(descriptor: Descriptor): boolean {
  return isStandard(descriptor) || (descriptor.canLend && descriptor.fd < MAX_SHARED_FD);
}

/** It changes nothing, and is valid once `handOver` has been called. */
export function describeHandover(descriptor: Descriptor, appends: boolean, hasReadAhead: boolean): Handover {
  const { fd } = descriptor;
  if (isStandard(descriptor)) return { fd, kind: "standard" };
  if (descriptor instanceof StreamSocket) return { fd, kind: "socket", state: descriptor.lentState };
  if (descriptor instanceof DatagramSocket) return { fd, kind: "datagram", state: descriptor.lentState };
  if (!(descriptor instanceof FileDescriptor)) return { fd, kind: "stream" };
  return { fd, kind: "file", appends, position: descriptor.hasSought || hasReadAhead ? descriptor.position : null };
}

/** Keeps it open for whoever calls `takeOver`. */
export function handOver(descriptor: Descriptor): void {
  if (descriptor.fd <= 2) return;
  addHolder(descriptor.fd);
  descriptor.lend();
}

export function takeOver(handover: Handover): Descriptor {
  const { fd } = handover;
  if (handover.kind === "standard") return descriptorNumbered(fd).retain();
  const known = descriptorTable.get(fd);
  // A worker counts as one holder, however many of its IOs have the number.
  if (known !== undefined) leaveToOthers(fd);
  const descriptor = known?.retain() ?? open(handover);
  if (handover.kind === "socket") (descriptor as StreamSocket).borrow(handover.state);
  else if (handover.kind === "datagram") (descriptor as DatagramSocket).borrow(handover.state);
  return descriptor;
}

function open(handover: Handover): Descriptor {
  const { fd } = handover;
  switch (handover.kind) {
    case "file": {
      const file = new FileDescriptor(fd, handover.appends, true);
      if (handover.position !== null) file.position = handover.position;
      return file;
    }
    case "socket": {
      const { family } = handover.state;
      return (family === "unix" ? new UnixSocket() : new TcpSocket(family)).open(fd, handover.state);
    }
    case "datagram":
      return new DatagramSocket(handover.state.family).open(fd, handover.state);
    default:
      return StreamDescriptor.over(fd);
  }
}
