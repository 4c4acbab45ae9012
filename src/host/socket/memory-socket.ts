import type { ByteString } from "../../encoding/text.ts";
import { Descriptor, READABLE, WRITABLE, descriptorTable } from "../descriptor/descriptor.ts";
import { createPipe } from "../descriptor/pipe.ts";
import { SystemFailure } from "../errors.ts";
import type { Address, Family, Socket } from "./socket.ts";

const FIRST_FREE_PORT = 49152;
/** Above any number that the kernel gives. */
const FIRST_NUMBER = 1 << 30;
const LOOPBACK: Readonly<Record<Family, string>> = { inet: "127.0.0.1", inet6: "::1", unix: "" };
const WILDCARD: Readonly<Record<Family, string>> = { inet: "0.0.0.0", inet6: "::", unix: "" };

/** A loopback interface that only its own sockets can reach. */
export class MemoryNetwork {
  /** Every socket that has been bound, by port. */
  readonly bound: Map<number, MemorySocket[]> = new Map();
  private readonly numbered: Descriptor[] = [];
  private nextPort: number = FIRST_FREE_PORT;

  /** Gives a descriptor that the kernel knows nothing of a number. */
  number(descriptor: Descriptor): number {
    const fd = FIRST_NUMBER + this.numbered.push(descriptor);
    descriptorTable.set(fd, descriptor);
    return fd;
  }

  forgetNumbers(): void {
    for (let count = this.numbered.length; count > 0; count--) descriptorTable.delete(FIRST_NUMBER + count);
  }

  freePort(): number {
    while (this.bound.has(this.nextPort)) this.nextPort++;
    return this.nextPort++;
  }

  /** Whether the address is one that a socket here has, or had. */
  covers({ host, port }: Address): boolean {
    return this.bound.has(port) && /^(127\.|0\.0\.0\.0$|::1?$)/.test(host);
  }

  pair(): [MemorySocket, MemorySocket] {
    const [first, second] = [new MemorySocket(this, "unix"), new MemorySocket(this, "unix")];
    first.join(second);
    return [first, second];
  }
}

/** A stream socket whose connection is two pipes in memory. */
export class MemorySocket extends Descriptor implements Socket {
  override readonly fd: number;
  readonly family: Family;
  readonly network: MemoryNetwork;
  private local: Address;
  private peer: MemorySocket | null = null;
  private input: Descriptor | null = null;
  private output: Descriptor | null = null;
  private inputIsShut: boolean = false;
  /** Null unless it listens. */
  private arrivals: MemorySocket[] | null = null;

  constructor(network: MemoryNetwork, family: Family) {
    super();
    this.network = network;
    this.family = family;
    this.fd = network.number(this);
    this.local = { host: WILDCARD[family], port: 0 };
  }

  override get ready(): number {
    if (this.arrivals !== null) return this.arrivals.length > 0 ? READABLE : 0;
    if (this.input === null) return WRITABLE;
    return (this.inputIsShut ? READABLE : this.input.ready) | (this.output?.ready ?? WRITABLE);
  }

  override get allowsReadAhead(): boolean {
    return true;
  }

  bind({ host, port }: Address): void {
    const { network } = this;
    if (this.local.port !== 0) throw new SystemFailure("EINVAL");
    if (this.listenerAt(port) !== undefined) throw new SystemFailure("EADDRINUSE");
    this.local = { host, port: port || network.freePort() };
    network.bound.set(this.local.port, [...(network.bound.get(this.local.port) ?? []), this]);
  }

  listen(_backlog: number): void {
    if (this.local.port === 0) this.bind(this.local);
    this.arrivals ??= [];
  }

  accept(): MemorySocket | null {
    if (this.arrivals === null) throw new SystemFailure("EINVAL");
    return this.arrivals.shift() ?? null;
  }

  connect({ port }: Address): "connected" | "already" {
    if (this.peer !== null) return "already";
    const listener = this.listenerAt(port);
    if (listener === undefined) throw new SystemFailure("ECONNREFUSED");
    const accepted = new MemorySocket(this.network, this.family);
    accepted.local = { host: LOOPBACK[this.family], port };
    this.local = { host: LOOPBACK[this.family], port: this.local.port || this.network.freePort() };
    this.join(accepted);
    listener.arrivals!.push(accepted);
    listener.notify(READABLE);
    return "connected";
  }

  join(peer: MemorySocket): void {
    this.receiveFrom(peer);
    peer.receiveFrom(this);
  }

  address(side: "local" | "peer"): Address {
    return side === "local" ? this.local : this.connectedPeer().local;
  }

  shutdown(input: boolean, output: boolean): void {
    this.connectedPeer();
    if (output) this.closeOutput();
    this.inputIsShut ||= input;
    if (input) this.notify(READABLE);
  }

  setSwitch(): void {}

  takeFailure(): null {
    return null;
  }

  override read(limit: number): ByteString | null {
    this.connectedPeer();
    return this.input!.read(limit) ?? (this.inputIsShut ? "" : null);
  }

  override write(bytes: ByteString): number {
    if (this.output === null) throw new SystemFailure("EPIPE");
    return this.output.write(bytes);
  }

  protected override dispose(): void {
    for (const arrival of this.arrivals ?? []) arrival.release();
    this.arrivals = null;
    this.input?.release();
    this.closeOutput();
  }

  private listenerAt(port: number): MemorySocket | undefined {
    return this.network.bound.get(port)?.find((other) => other.family === this.family && other.arrivals !== null);
  }

  private connectedPeer(): MemorySocket {
    if (this.peer === null) throw new SystemFailure("ENOTCONN");
    return this.peer;
  }

  private receiveFrom(peer: MemorySocket): void {
    this.peer = peer;
    [this.input, peer.output] = createPipe();
    this.input.watch({ events: READABLE, notify: (events) => this.notify(events) });
    peer.output.watch({ events: WRITABLE, notify: (events) => peer.notify(events) });
  }

  private closeOutput(): void {
    this.output?.release();
    this.output = null;
  }
}
