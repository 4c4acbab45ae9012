import { linkSync, unlinkSync } from "node:fs";
import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import type { HandleRequest, ListeningHandle, TcpHandle, UnixHandle } from "../bindings.ts";
import { binding, check, failureOf } from "../bindings.ts";
import { READABLE, WRITABLE } from "../descriptor/descriptor.ts";
import { StreamDescriptor } from "../descriptor/stream.ts";
import { SystemFailure, errorCode } from "../errors.ts";
import { anchored } from "../guest.ts";
import { type Address, type Family, type Socket, type SocketSwitch, bindInternet, internetAddress } from "./socket.ts";

type State = "new" | "listening" | "connecting" | "just connected" | "connected";

/** A socket with connections. libuv accepts them as they come, and they queue here. */
export abstract class StreamSocket<Handle extends ListeningHandle = ListeningHandle>
  extends StreamDescriptor<Handle>
  implements Socket
{
  readonly family: Family;
  protected state: State;
  private readonly arrivals: Handle[] = [];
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
  protected abstract accepted(handle: Handle): StreamSocket;

  override get ready(): number {
    if (this.state === "listening") return this.arrivals.length > 0 ? READABLE : 0;
    return super.ready | (this.inputIsShut ? READABLE : 0);
  }

  override get allowsReadAhead(): boolean {
    return true;
  }

  /** libuv would go on accepting for a listener. */
  override get canSurrender(): boolean {
    return super.canSurrender && (this.state === "connected" || this.state === "just connected");
  }

  listen(backlog: number): void {
    this.handle.onconnection = (status, client) => {
      if (status < 0) return;
      this.arrivals.push(client as Handle);
      this.notify(READABLE);
    };
    check(this.handle.listen(backlog));
    this.state = "listening";
    this.register();
  }

  /** Null if nobody is waiting. */
  accept(): StreamSocket | null {
    if (this.state !== "listening") throw new SystemFailure("EINVAL");
    const handle = this.arrivals.shift();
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
    if (output && !this.outputIsShut) {
      this.handle.shutdown(Object.assign(new (binding("stream_wrap").ShutdownWrap)(), { oncomplete(): void {} }));
    }
    this.outputIsShut ||= output;
    this.inputIsShut ||= input;
    if (input) this.notify(READABLE);
  }

  override read(limit: number): ByteString | null {
    if (this.state === "new" || this.state === "listening") throw this.takeFailure() ?? new SystemFailure("ENOTCONN");
    return super.read(limit) ?? (this.inputIsShut ? "" : null);
  }

  override write(bytes: ByteString): number {
    if (this.outputIsShut || this.state === "new") throw this.takeFailure() ?? new SystemFailure("EPIPE");
    return super.write(bytes);
  }

  protected override watchInput(): void {
    if (this.state !== "listening" && this.state !== "connecting") super.watchInput();
  }

  protected override closeHandle(): void {
    for (const handle of this.arrivals) handle.close();
    super.closeHandle();
  }
}

export class TcpSocket extends StreamSocket<TcpHandle> {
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

  protected override startConnecting({ host, port }: Address, oncomplete: HandleRequest["oncomplete"]): void {
    const request = Object.assign(new (binding("tcp_wrap").TCPConnectWrap)(), { oncomplete });
    check(this.handle[this.family === "inet" ? "connect" : "connect6"](request, host, port));
  }

  protected override accepted(handle: TcpHandle): StreamSocket {
    return new TcpSocket(this.family, handle);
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

  protected override accepted(handle: UnixHandle): StreamSocket {
    const socket = new UnixSocket(handle);
    socket.paths.local = this.paths.local;
    return socket;
  }
}
