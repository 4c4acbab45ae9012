import { errorNumber } from "../../core/errno/classes.ts";
import { systemCall, systemError } from "../../core/errno/system-error.ts";
import { pushBack, readChunk, readSome, take } from "../../core/io/input.ts";
import { type RIO, descriptorOf, ioParam } from "../../core/io/io.ts";
import { attachStream } from "../../core/io/open.ts";
import { awaitReady } from "../../core/io/wait.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { type Descriptor, READABLE, descriptorTable } from "../../host/descriptor/descriptor.ts";
import { OPEN_FLAGS } from "../../host/file-system.ts";
import { systemNames } from "../../host/process.ts";
import { scratchDirectory } from "../../host/scratch-files.ts";
import { simulation } from "../../host/simulation.ts";
import { DatagramSocket } from "../../host/socket/datagram-socket.ts";
import { MemorySocket } from "../../host/socket/memory-socket.ts";
import { localAddresses, lookUpAddress, lookUpHost } from "../../host/socket/names.ts";
import type { Address, Family, Socket, SocketSwitch } from "../../host/socket/socket.ts";
import { StreamSocket, TcpSocket, UnixSocket } from "../../host/socket/stream-socket.ts";
import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import type { RClass } from "../../object/module.ts";
import { RString, asciiString, binaryString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { waitFor } from "../../scheduler/wait.ts";
import { type Library, type ModuleDeclaration, defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { declareConstants } from "./constants.ts";

// The system calls under `lib/socket`, as private methods of BasicSocket. An address is a host or path, and a port.

type Stream = StreamSocket | MemorySocket;

function isSocket(descriptor: Descriptor | undefined): descriptor is Stream | DatagramSocket {
  return (
    descriptor instanceof StreamSocket || descriptor instanceof MemorySocket || descriptor instanceof DatagramSocket
  );
}

function socketOf(io: RIO): Stream | DatagramSocket {
  const descriptor = descriptorOf(io);
  if (!isSocket(descriptor)) throw systemError("ENOTSOCK");
  return descriptor;
}

function streamOf(io: RIO, call: string): Stream {
  const socket = socketOf(io);
  if (socket instanceof DatagramSocket) throw systemError("EOPNOTSUPP", call);
  return socket;
}

function attachSocket(io: RIO, socket: Socket): RIO {
  attachStream(io, socket, OPEN_FLAGS.O_RDWR);
  io.binary = true;
  io.format = { ...io.format, external: BINARY };
  return io;
}

const addressOf = (host: RString, port: number): Address => ({ host: host.bytes, port });
const addressParts = ({ host, port }: Address): Value[] => [asciiString(host), port];
/** The last is what an error's message says. */
const addressParams = [param.string, param.int, param.string] as const;

function declareConnections(socket: ModuleDeclaration<RIO>): void {
  socket.privateMethod("__open", [param.name, param.value], (self, name, isDatagram) => {
    const family = name as Family;
    if (family === "unix") return attachSocket(self, new UnixSocket());
    if (isTruthy(isDatagram)) return attachSocket(self, new DatagramSocket(family));
    return attachSocket(
      self,
      simulation === null ? new TcpSocket(family) : new MemorySocket(simulation.network, family),
    );
  });

  socket.singletonMethod("__simulated_pair", [param.value], (_, klass) => {
    const ends = simulation?.network.pair().map((end) => attachSocket(allocate(klass as RClass) as RIO, end));
    return ends === undefined ? null : new RArray(ends);
  });

  socket.privateMethod("__adopt", [param.int], (self, fd) => {
    const descriptor = descriptorTable.get(fd);
    if (!isSocket(descriptor)) throw systemError(descriptor === undefined ? "EBADF" : "ENOTSOCK");
    return attachSocket(self, descriptor);
  });

  socket.privateMethod("__family", [], (self) => symbol(socketOf(self).family));
  socket.privateMethod("__datagram?", [], (self) => socketOf(self) instanceof DatagramSocket);

  socket.privateMethod("__bind", addressParams, (self, host, port, call) => {
    systemCall(() => socketOf(self).bind(addressOf(host, port)), call.bytes);
    return 0;
  });

  socket.privateMethod("__connect", addressParams, (self, host, port, call) => {
    const address = addressOf(host, port);
    const source = socketOf(self);
    if (source instanceof MemorySocket && !source.network.covers(address))
      attachSocket(self, new TcpSocket(source.family));
    return symbol(systemCall(() => socketOf(self).connect(address), call.bytes));
  });

  socket.privateMethod("__listen", [param.int], (self, backlog) => {
    systemCall(() => streamOf(self, "listen(2)").listen(backlog), "listen(2)");
    return 0;
  });

  socket.privateMethod("__accept", [param.value, param.value], function* (self, klass, waits) {
    for (;;) {
      const client = systemCall(() => streamOf(self, "accept(2)").accept(), "accept(2)");
      if (client !== null) return attachSocket(allocate(klass as RClass) as RIO, client);
      if (!isTruthy(waits)) return null;
      yield* awaitReady(self, READABLE);
    }
  });

  socket.privateMethod("__shutdown", [param.value, param.value], (self, input, output) => {
    const target = socketOf(self);
    if (!(target instanceof DatagramSocket))
      systemCall(() => target.shutdown(isTruthy(input), isTruthy(output)), "shutdown(2)");
    return 0;
  });

  /** Gives whether the other direction is still open. */
  socket.privateMethod("__disable", [param.name], (self, direction) => {
    self[direction === "read" ? "readable" : "writable"] = false;
    return self.readable || self.writable;
  });

  socket.privateMethod("__address", [param.name], (self, side) => {
    const call = side === "peer" ? "getpeername(2)" : "getsockname(2)";
    const { host, port } = systemCall(() => socketOf(self).address(side as "local" | "peer"), call);
    return new RArray([binaryString(host), port]);
  });

  socket.privateMethod("__pair_with", [ioParam], (self, other) => {
    const [first, second] = [self, other].map(socketOf) as UnixSocket[];
    for (const end of [first, second]) Object.assign(end.paths, { local: "", peer: "" });
    first.beginShortcut(second);
    return null;
  });

  socket.privateMethod("__switch", [param.name, param.value], (self, name, on) => {
    socketOf(self).setSwitch(name as SocketSwitch, isTruthy(on));
    return null;
  });

  socket.privateMethod("__error", [], (self) => {
    const failure = socketOf(self).takeFailure();
    return failure === null ? 0 : errorNumber(failure.code);
  });
}

function declareMessages(socket: ModuleDeclaration<RIO>): void {
  /** Gives the bytes and any sender, or nil if it would have to wait. */
  socket.privateMethod("__receive", [param.long, param.value, param.value], function* (self, limit, peeks, waits) {
    const source = socketOf(self);
    if (!(source instanceof DatagramSocket)) {
      if (self.input !== "" && self.input.length < limit) self.input += readSome(self, limit - self.input.length) ?? "";
      const bytes =
        self.input !== "" ? take(self, limit) : isTruthy(waits) ? yield* readChunk(self, limit) : readSome(self, limit);
      if (bytes !== null && isTruthy(peeks)) pushBack(self, bytes);
      return bytes === null ? null : new RArray([binaryString(bytes)]);
    }
    for (;;) {
      const datagram = systemCall(() => source.receive(isTruthy(peeks)), "recvfrom(2)");
      if (datagram !== null)
        return new RArray([binaryString(datagram.bytes.slice(0, limit)), ...addressParts(datagram.sender)]);
      if (!isTruthy(waits)) return null;
      yield* awaitReady(self, READABLE);
    }
  });

  socket.privateMethod(
    "__send_datagram",
    [param.string, param.nullable(param.string), param.int, param.string],
    (self, { bytes }, host, port, call) =>
      systemCall(() => (socketOf(self) as DatagramSocket).send(bytes, host && addressOf(host, port)), call.bytes),
  );
}

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

function declareNames(library: Library): void {
  const socket = library.class("Socket", { superclass: "BasicSocket" });
  socket.singletonMethod("__ipv4?", [param.value], (_, host) => host instanceof RString && IPV4.test(host.bytes));
  socket.singletonMethod("__private_directory", [], () => newString(systemCall(() => scratchDirectory(null))));
  socket.singletonMethod("gethostname", [], () => asciiString(systemNames().nodename));
  socket.singletonMethod(
    "__local_addresses",
    [],
    () => new RArray(localAddresses().map((entry) => new RArray(entry.map(asciiString)))),
  );

  socket.singletonMethod("__addresses_of", [param.string], function* (_, name) {
    if (simulation !== null && name.text === "localhost") return new RArray(["127.0.0.1", "::1"].map(asciiString));
    return new RArray((yield* waitFor("host", lookUpHost(name.text))).map(asciiString));
  });

  socket.singletonMethod("__name_of", [param.string], function* (_, address) {
    const name = yield* waitFor("host", lookUpAddress(address.text));
    return name === null ? null : asciiString(name);
  });
}

defineExtension("socket", (library) => {
  const socket = library.class<RIO>("BasicSocket", { superclass: "IO" });
  socket.undefine("initialize");
  declareConnections(socket);
  declareMessages(socket);
  declareNames(library);
  declareConstants(library);
});
