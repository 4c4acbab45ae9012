import type { ByteString } from "../../encoding/text.ts";
import { type UdpHandle, binding, check, failureOf } from "../bindings.ts";
import { Descriptor, READABLE, WRITABLE, type Watcher, descriptorTable } from "../descriptor/descriptor.ts";
import { leaveToOthers, retire } from "../descriptor/holders.ts";
import { SystemFailure } from "../errors.ts";
import { type Address, type Family, type Socket, type SocketSwitch, bindInternet, internetAddress } from "./socket.ts";

/** With this many unread, libuv stops reading and the kernel's buffer takes over. */
const MOST_QUEUED = 64;

export interface Datagram {
  readonly bytes: ByteString;
  readonly sender: Address;
}

export interface DatagramState {
  readonly family: Family;
  readonly isConnected: boolean;
  readonly switches: readonly SocketSwitch[];
  readonly queue: readonly Datagram[];
}

/** A UDP socket. libuv receives for it, since a plain read would not tell the sender. */
export class DatagramSocket extends Descriptor implements Socket {
  readonly family: Family;
  private readonly handle: UdpHandle = new (binding("udp_wrap").UDP)();
  private readonly queue: Datagram[] = [];
  private readonly switches: Set<SocketSwitch> = new Set();
  private failure: SystemFailure | null = null;
  private isConnected: boolean = false;
  /** Other workers have it too, so this one receives only while it wants to. */
  private isLent: boolean = false;

  constructor(family: Family) {
    super();
    this.family = family;
    this.handle.unref();
    this.handle.onmessage = (status, handle, data, sender) => {
      if (status < 0) this.failure = failureOf(status);
      else this.queue.push({ bytes: data.toString("latin1"), sender: { host: sender.address!, port: sender.port! } });
      if (this.queue.length >= MOST_QUEUED || this.isLent) handle.recvStop();
      this.notify(READABLE);
    };
  }

  override get fd(): number {
    return this.handle.fd;
  }

  override get ready(): number {
    return WRITABLE | (this.queue.length > 0 || this.failure !== null ? READABLE : 0);
  }

  override get needsPolling(): boolean {
    return true;
  }

  override get canLend(): boolean {
    return true;
  }

  get lentState(): DatagramState {
    return { family: this.family, isConnected: this.isConnected, switches: [...this.switches], queue: this.queue };
  }

  override lend(): void {
    this.isLent = true;
    this.queue.length = 0;
    if (this.watchers.length === 0) this.handle.recvStop();
  }

  /** Makes a new socket stand for one that another worker has lent. */
  open(fd: number, { isConnected, switches }: DatagramState): this {
    for (const name of switches) this.switches.add(name);
    if (fd < 0) return this;
    check(this.handle.open(fd));
    descriptorTable.set(fd, this);
    this.isConnected = isConnected;
    return this;
  }

  borrow({ queue }: DatagramState): void {
    this.isLent = this.fd >= 0;
    for (const datagram of queue) this.queue.push(datagram);
    if (queue.length > 0) this.notify(READABLE);
  }

  override watch(watcher: Watcher): void {
    super.watch(watcher);
    if (this.isLent && this.queue.length === 0) this.handle.recvStart();
  }

  override unwatch(watcher: Watcher): void {
    super.unwatch(watcher);
    if (this.isLent && this.watchers.length === 0) this.handle.recvStop();
  }

  bind(address: Address): void {
    bindInternet(this.handle, this.family, address, this.switches.has("ipv6only"));
    descriptorTable.set(this.fd, this);
    this.handle.setBroadcast(Number(this.switches.has("broadcast")));
    this.handle.recvStart();
  }

  connect({ host, port }: Address): "connected" {
    this.bindUnlessBound();
    if (this.isConnected) this.handle.disconnect();
    check(this.handle[this.family === "inet" ? "connect" : "connect6"](host, port));
    this.isConnected = true;
    return "connected";
  }

  address(side: "local" | "peer"): Address {
    return internetAddress(this.handle, this.family, side);
  }

  setSwitch(name: SocketSwitch, on: boolean): void {
    if (on) this.switches.add(name);
    else this.switches.delete(name);
    if (name === "broadcast" && this.fd >= 0) this.handle.setBroadcast(Number(on));
  }

  takeFailure(): SystemFailure | null {
    const failure = this.failure;
    this.failure = null;
    return failure;
  }

  /** Null if none has come. */
  receive(peeks: boolean): Datagram | null {
    const failure = this.takeFailure();
    if (failure !== null) throw failure;
    if (this.isLent ? this.queue.length === 0 : this.queue.length >= MOST_QUEUED && !peeks) this.handle.recvStart();
    return (peeks ? this.queue[0] : this.queue.shift()) ?? null;
  }

  /** To the peer, if there is no address. */
  send(bytes: ByteString, to: Address | null): number {
    if (to === null && !this.isConnected) throw new SystemFailure("EDESTADDRREQ");
    this.bindUnlessBound();
    const data = [Buffer.from(bytes, "latin1")];
    const request = Object.assign(new (binding("udp_wrap").SendWrap)(), { data });
    const method = this.family === "inet" ? "send" : "send6";
    // libuv refuses an address on a connected socket, so the connection is set aside meanwhile.
    const peer = to !== null && this.isConnected ? this.address("peer") : null;
    if (peer !== null) this.handle.disconnect();
    const status =
      to === null
        ? this.handle[method](request, data, 1, false)
        : this.handle[method](request, data, 1, to.port, to.host, false);
    if (peer !== null) this.connect(peer);
    check(status);
    return bytes.length;
  }

  override read(limit: number): ByteString | null {
    return this.receive(false)?.bytes.slice(0, limit) ?? null;
  }

  override write(bytes: ByteString): number {
    return this.send(bytes, null);
  }

  protected override dispose(): void {
    descriptorTable.delete(this.fd);
    if (!leaveToOthers(this.fd)) return this.handle.close();
    this.handle.recvStop();
    retire(this.handle);
  }

  private bindUnlessBound(): void {
    if (this.fd < 0) this.bind(this.address("local"));
  }
}
