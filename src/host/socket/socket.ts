import type { ByteString } from "../../encoding/text.ts";
import { type InternetHandle, type SocketName, check } from "../bindings.ts";
import type { Descriptor } from "../descriptor/descriptor.ts";
import { SystemFailure } from "../errors.ts";

export type Family = "inet" | "inet6" | "unix";

export interface Address {
  /** A numeric address, or the path of a Unix socket. */
  readonly host: ByteString;
  readonly port: number;
}

export type SocketSwitch = "nodelay" | "keepalive" | "broadcast" | "reset" | "ipv6only";

/** The BSD calls that every kind of socket has. */
export interface Socket extends Descriptor {
  readonly family: Family;
  bind(address: Address): void;
  /** Starts to connect, or says how an earlier start has ended. It is writable again when that is known. */
  connect(address: Address): "pending" | "connected" | "already";
  address(side: "local" | "peer"): Address;
  /** Does nothing about one that does not apply. */
  setSwitch(name: SocketSwitch, on: boolean): void;
  /** The error that is waiting to be reported. */
  takeFailure(): SystemFailure | null;
}

/** The flag of libuv's `bind`. */
const IPV6_ONLY = 1;

export function bindInternet(handle: InternetHandle, family: Family, { host, port }: Address, ipv6Only: boolean): void {
  check(family === "inet" ? handle.bind(host, port, 0) : handle.bind6(host, port, ipv6Only ? IPV6_ONLY : 0));
  // libuv holds back "address in use" until the next call.
  check(handle.getsockname({}));
}

export function internetAddress(handle: InternetHandle, family: Family, side: "local" | "peer"): Address {
  const name: SocketName = {};
  if (handle.fd >= 0) check(side === "local" ? handle.getsockname(name) : handle.getpeername(name));
  else if (side === "peer") throw new SystemFailure("ENOTCONN");
  return { host: name.address ?? (family === "inet" ? "0.0.0.0" : "::"), port: name.port ?? 0 };
}
