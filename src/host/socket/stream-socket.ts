import { linkSync, unlinkSync } from "node:fs";
import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import type { HandleRequest, ListeningHandle, SocketName, TcpHandle, UnixHandle } from "../bindings.ts";
import { binding, check, failureOf } from "../bindings.ts";
import { READABLE, WRITABLE, type Watcher } from "../descriptor/descriptor.ts";
import { retire } from "../descriptor/holders.ts";
import { SystemFailure, errorCode } from "../errors.ts";
import { anchored } from "../guest.ts";
import { ShortcutStream } from "./shortcut.ts";
import { type Address, type Family, type Socket, type SocketSwitch, bindInternet, internetAddress } from "./socket.ts";

type State = "new" | "listening" | "connecting" | "just connected" | "connected";

export interface StreamState {
  readonly family: Family;
  readonly state: State;
  readonly backlog: number;
  /** The numbers of connections that libuv has accepted and nobody has asked for. */
  readonly arrivals: readonly number[];
  readonly paths?: UnixSocket["paths"];
}

/** A socket with connections. libuv accepts them as they come, and they queue here. Once several workers have a listener, each takes a connection only when it wants one. */
export abstract class StreamSocket<Handle extends ListeningHandle = ListeningHandle>
  extends ShortcutStream<Handle>
  implements Socket
{
  readonly family: Family;
  protected state: State;
  private readonly arrivals: Handle[] = [];
  private backlog: number = 0;
  private awaitsReply: boolean = false;
  private isLent: boolean = false;
  private canStopAccepting: boolean = false;
  private inputIsShut: boolean = false;
  private outputIsShut: boolean = false;

  constructor(handle: Handle, family: Family) {
    super(handle);
    this.family = family;
    this.state = handle.fd >= 0 ? "connected" : "new";
  }

  abstract bind(address: Address): void;
  abstract address(side: "local" | "peer"): Address;
  abstract setSwitch(name: SocketSwitch, on: boolean): void;
  protected abstract startConnecting(address: Address, ended: HandleRequest["oncomplete"]): void;
  protected abstract newHandle(): Handle;
  protected abstract accepted(handle: Handle): StreamSocket;

  override get ready(): number {
    if (this.state === "listening") return this.arrivals.length > 0 ? READABLE : 0;
    return super.ready | (this.inputIsShut ? READABLE : 0);
  }

  /** A client's first read is for a reply. */
  override get seemsEmpty(): boolean {
    return super.seemsEmpty || (this.awaitsReply && this.ready === WRITABLE && this.needsPolling);
  }

  override get allowsReadAhead(): boolean {
    return true;
  }

  override get canLend(): boolean {
    return super.canLend && this.state !== "connecting" && (this.state !== "listening" || this.canStopAccepting);
  }

  get lentState(): StreamState {
    const { family, state, backlog } = this;
    return { family, state, backlog, arrivals: this.arrivals.map(({ fd }) => fd) };
  }

  override lend(): void {
    this.endShortcut();
    this.isLent = true;
    this.arrivals.splice(0).forEach(retire);
    if (this.watchers.length === 0) this.stopAccepting();
  }

  /** Makes a new socket stand for one that another worker has lent. */
  open(fd: number, { state, backlog }: StreamState): this {
    if (fd >= 0) check(this.handle.open(fd));
    this.state = state;
    this.backlog = backlog;
    this.canStopAccepting = true;
    if (state === "listening") this.expectArrivals();
    this.register();
    return this;
  }

  borrow({ arrivals }: StreamState): void {
    this.isLent = true;
    for (const fd of arrivals) {
      const handle = this.newHandle();
      check(handle.open(fd));
      this.arrivals.push(handle);
    }
    if (arrivals.length > 0) this.notify(READABLE);
  }

  listen(backlog: number): void {
    // Only a handle that has been opened counts as readable, which `stopAccepting` needs.
    this.canStopAccepting ||= this.handle.fd >= 0 && this.handle.open(this.handle.fd) === 0;
    this.expectArrivals();
    check(this.handle.listen((this.backlog = backlog)));
    this.state = "listening";
    this.register();
  }

  /** Whether nothing but this thread can use it. */
  protected get isPrivate(): boolean {
    return !this.isLent && !this.shared;
  }

  /** Null if nobody is waiting. */
  accept(): StreamSocket | null {
    if (this.state !== "listening") throw new SystemFailure("EINVAL");
    const handle = this.arrivals.shift();
    if (handle === undefined && this.isLent) this.handle.listen(this.backlog);
    return handle === undefined ? null : this.accepted(handle);
  }

  connect(address: Address): "pending" | "connected" | "already" {
    this.throwFailure();
    const state = this.state;
    if (state === "just connected") this.state = "connected";
    if (state !== "new")
      return state === "connecting" ? "pending" : state === "just connected" ? "connected" : "already";
    this.startConnecting(address, (status) => {
      if (this.isClosed) return;
      this.state = status < 0 ? "new" : "just connected";
      this.failure = status < 0 ? failureOf(status) : null;
      this.writable = true;
      this.awaitsReply = status === 0;
      if (this.watchers.some(({ events }) => (events & READABLE) !== 0)) this.watchInput();
      this.notify(WRITABLE);
    });
    this.state = "connecting";
    this.writable = false;
    this.register();
    return "pending";
  }

  shutdown(input: boolean, output: boolean): void {
    if (this.state === "new") throw new SystemFailure("ENOTCONN");
    this.endShortcut();
    if (output && !this.outputIsShut) {
      this.handle.shutdown(Object.assign(new (binding("stream_wrap").ShutdownWrap)(), { oncomplete(): void {} }));
    }
    this.outputIsShut ||= output;
    this.inputIsShut ||= input;
    if (input) this.notify(READABLE);
  }

  override read(limit: number): ByteString | null {
    if (this.state === "new" || this.state === "listening") throw this.takeFailure() ?? new SystemFailure("ENOTCONN");
    this.awaitsReply = false;
    return super.read(limit) ?? (this.inputIsShut ? "" : null);
  }

  override write(bytes: ByteString): number {
    if (this.outputIsShut || this.state === "new") throw this.takeFailure() ?? new SystemFailure("EPIPE");
    return super.write(bytes);
  }

  protected override watchInput(): void {
    if (this.state === "listening" && this.isLent && this.arrivals.length === 0) this.handle.listen(this.backlog);
    if (this.state !== "listening" && this.state !== "connecting") super.watchInput();
  }

  override unwatch(watcher: Watcher): void {
    super.unwatch(watcher);
    if (this.isLent && this.watchers.length === 0) this.stopAccepting();
  }

  protected override dispose(): void {
    if (this.isLent) this.stopAccepting();
    for (const handle of this.arrivals.splice(0)) handle.close();
    super.dispose();
  }

  private expectArrivals(): void {
    this.handle.onconnection = (status, client) => {
      if (status < 0) return;
      this.arrivals.push(client as Handle);
      if (this.isLent && this.arrivals.length >= this.watchers.length) this.stopAccepting();
      this.notify(READABLE);
    };
  }

  /** libuv has no call for this, but ending a read ends its watch for input of any kind. */
  private stopAccepting(): void {
    if (this.state !== "listening") return;
    this.handle.readStart();
    this.handle.readStop();
  }
}

/** Connections from this thread to the loopback interface, by their two ends, in case it is this thread that accepts them. */
const outgoing = new Map<string, TcpSocket>();

/** A socket for IPv6 sees an IPv4 address with a prefix. */
function routeOf(from: Address, to: Address): string {
  return `${from.host} ${from.port} ${to.host} ${to.port}`.replaceAll("::ffff:", "");
}

export class TcpSocket extends StreamSocket<TcpHandle> {
  private route: string | null = null;
  private ipv6Only: boolean = false;
  private resets: boolean = false;

  constructor(family: Family, handle: TcpHandle = new (binding("tcp_wrap").TCP)(0)) {
    super(handle, family);
  }

  override bind(address: Address): void {
    bindInternet(this.handle, this.family, address, this.ipv6Only);
    this.register();
  }

  override address(side: "local" | "peer"): Address {
    return internetAddress(this.handle, this.family, side);
  }

  override setSwitch(name: SocketSwitch, on: boolean): void {
    if (name === "nodelay") this.handle.setNoDelay(on);
    else if (name === "keepalive") this.handle.setKeepAlive(on, 7200);
    else if (name === "ipv6only") this.ipv6Only = on;
    else if (name === "reset") this.resets = on;
  }

  protected override startConnecting(address: Address, oncomplete: HandleRequest["oncomplete"]): void {
    const { host, port } = address;
    const request = Object.assign(new (binding("tcp_wrap").TCPConnectWrap)(), { oncomplete });
    this.endShortcut();
    check(this.handle[this.family === "inet" ? "connect" : "connect6"](request, host, port));
    const isLoopback = host.startsWith("127.") || host === "::1";
    if (isLoopback && this.isPrivate) outgoing.set((this.route = routeOf(this.address("local"), address)), this);
  }

  protected override endShortcut(): void {
    if (this.route !== null && outgoing.get(this.route) === this) outgoing.delete(this.route);
    this.route = null;
    super.endShortcut();
  }

  protected override newHandle(): TcpHandle {
    return new (binding("tcp_wrap").TCP)(0);
  }

  protected override accepted(handle: TcpHandle): StreamSocket {
    const socket = new TcpSocket(this.family, handle);
    const from: SocketName = {};
    // One that has been reset has no peer.
    if (outgoing.size > 0 && handle.getpeername(from) === 0) {
      outgoing.get(routeOf({ host: from.address!, port: from.port! }, socket.address("local")))?.beginShortcut(socket);
    }
    return socket;
  }

  protected override closeHandle(): void {
    if (!this.resets || this.state === "listening" || this.handle.reset(() => {}) !== 0) super.closeHandle();
  }
}

export class UnixSocket extends StreamSocket<UnixHandle> {
  readonly paths: Record<"local" | "peer", ByteString> = { local: "", peer: "" };

  constructor(handle: UnixHandle = new (binding("pipe_wrap").Pipe)(0)) {
    super(handle, "unix");
  }

  /** libuv removes the name that it bound when it closes, and Ruby does not, so that one is only a passing name. */
  override bind({ host }: Address): void {
    const path = decodeUtf8(anchored(host));
    const passing = `${path.slice(0, path.lastIndexOf("/") + 1)}.${Math.random().toString(36).slice(2, 8)}`;
    const isAbstract = path.startsWith("\0");
    check(this.handle.bind(isAbstract ? path : passing));
    this.register();
    this.paths.local = host;
    if (isAbstract) return;
    try {
      linkSync(passing, path);
    } catch (thrown) {
      throw errorCode(thrown) === "EEXIST" ? new SystemFailure("EADDRINUSE") : thrown;
    } finally {
      unlinkSync(passing);
    }
  }

  override address(side: "local" | "peer"): Address {
    if (side === "peer" && (this.state === "new" || this.state === "listening")) throw new SystemFailure("ENOTCONN");
    return { host: this.paths[side], port: 0 };
  }

  override setSwitch(): void {}

  protected override startConnecting({ host }: Address, oncomplete: HandleRequest["oncomplete"]): void {
    const request = Object.assign(new (binding("pipe_wrap").PipeConnectWrap)(), { oncomplete });
    check(this.handle.connect(request, decodeUtf8(anchored(host))));
    this.paths.peer = host;
  }

  override get lentState(): StreamState {
    return { ...super.lentState, paths: this.paths };
  }

  override open(fd: number, state: StreamState): this {
    Object.assign(this.paths, state.paths);
    return super.open(fd, state);
  }

  protected override newHandle(): UnixHandle {
    return new (binding("pipe_wrap").Pipe)(0);
  }

  protected override accepted(handle: UnixHandle): StreamSocket {
    const socket = new UnixSocket(handle);
    socket.paths.local = this.paths.local;
    return socket;
  }
}
