import { SystemFailure } from "./errors.ts";

// Node's thin wrappers around libuv handles. Its public streams read ahead, report `bind` and `connect` only later,
// cannot say that a descriptor is ready without consuming it, and take several milliseconds to load.

/** Methods give zero or a negative libuv error, for `check`. */
export interface StreamHandle {
  readonly fd: number;
  onread: () => void;
  open(fd: number): number;
  useUserBuffer(buffer: Uint8Array): void;
  readStart(): number;
  readStop(): number;
  setBlocking(blocking: boolean): number;
  writeLatin1String(request: HandleRequest, bytes: string): number;
  shutdown(request: HandleRequest): number;
  unref(): void;
  close(closed?: () => void): void;
}

export interface HandleRequest {
  oncomplete: (status: number) => void;
}

export interface ListeningHandle extends StreamHandle {
  onconnection: (status: number, client: ListeningHandle) => void;
  listen(backlog: number): number;
}

export interface UnixHandle extends ListeningHandle {
  bind(path: string): number;
  connect(request: HandleRequest, path: string): number | undefined;
}

export interface SocketName {
  address?: string;
  port?: number;
}

export interface InternetHandle {
  readonly fd: number;
  bind(address: string, port: number, flags: number): number;
  bind6(address: string, port: number, flags: number): number;
  getsockname(name: SocketName): number;
  getpeername(name: SocketName): number;
}

export interface TcpHandle extends ListeningHandle, InternetHandle {
  connect(request: HandleRequest, address: string, port: number): number;
  connect6(request: HandleRequest, address: string, port: number): number;
  setNoDelay(on: boolean): number;
  setKeepAlive(on: boolean, seconds: number): number;
  reset(closed: () => void): number;
}

export interface UdpHandle extends InternetHandle {
  onmessage: (status: number, handle: UdpHandle, data: Buffer, sender: SocketName) => void;
  connect(address: string, port: number): number;
  connect6(address: string, port: number): number;
  send(
    request: object,
    data: Buffer[],
    count: 1,
    ...rest: [port: number, address: string, notify: false] | [false]
  ): number;
  send6: UdpHandle["send"];
  open(fd: number): number;
  disconnect(): number;
  recvStart(): number;
  recvStop(): number;
  setBroadcast(on: number): number;
  unref(): void;
  close(): void;
}

interface Bindings {
  pipe_wrap: { Pipe: new (type: number) => UnixHandle; PipeConnectWrap: new () => HandleRequest };
  tcp_wrap: { TCP: new (type: number) => TcpHandle; TCPConnectWrap: new () => HandleRequest };
  tty_wrap: { isTTY(fd: number): boolean };
  udp_wrap: { UDP: new () => UdpHandle; SendWrap: new () => object };
  stream_wrap: {
    WriteWrap: new () => HandleRequest;
    ShutdownWrap: new () => HandleRequest;
    streamBaseState: Int32Array;
    kLastWriteWasAsync: number;
  };
  uv: { getErrorMap(): Map<number, [name: string, message: string]> };
}

const loaded: Partial<Bindings> = {};

export function binding<Name extends keyof Bindings>(name: Name): Bindings[Name] {
  return (loaded[name] ??= (process as unknown as { binding(name: Name): Bindings[Name] }).binding(name));
}

export function failureOf(status: number): SystemFailure {
  return new SystemFailure(binding("uv").getErrorMap().get(status)?.[0] ?? "EIO");
}

export function check(status: number | undefined): void {
  if (status !== undefined && status < 0) throw failureOf(status);
}
