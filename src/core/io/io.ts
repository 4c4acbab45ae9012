import type { Encoding } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import type { Descriptor, Watcher } from "../../host/descriptor/descriptor.ts";
import { RBasic } from "../../object/basic.ts";
import { checkFrozen, rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { convert, tryConvert } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { systemError, translated } from "../errno/system-error.ts";

/** How an IO treats the bytes that pass through it. */
export interface TextFormat {
  /** Null follows `Encoding.default_external`. */
  readonly external: Encoding | null;
  readonly internal: Encoding | null;
  /** For `String#encode`. */
  readonly options: RHash | null;
  readonly newline: "universal" | "crlf" | "cr" | "lf" | null;
}

export const PLAIN_FORMAT: TextFormat = { external: null, internal: null, options: null, newline: null };

/** Bytes that a thread is waiting to write. */
export interface BlockedWrite {
  rest: ByteString;
}

export class RIO extends RBasic {
  /** Undefined until it is initialized, and null once it is closed. */
  descriptor: Descriptor | null | undefined = undefined;
  /** What `fileno` says where that is not the descriptor's own number, as after `reopen`. */
  number: number | null = null;
  /** Its file from before `reopen`, held open so that the kernel does not give the number to another. */
  placeholder: Descriptor | null = null;
  readable: boolean = false;
  writable: boolean = false;
  appends: boolean = false;
  binary: boolean = false;
  sync: boolean = false;
  /** Output to a terminal is seen at once, though `sync` is false. */
  interactive: boolean = false;
  autoclose: boolean = true;
  closeOnExec: boolean = true;
  nonblocking: boolean = false;
  path: RString | null = null;
  format: TextFormat = PLAIN_FORMAT;
  lineNumber: number = 0;
  timeout: Value = null;
  /** The child of `IO.popen`, and the pipe to it when `descriptor` is the pipe from it. */
  pid: number | null = null;
  tiedWriter: RIO | null = null;
  /** Read ahead, or pushed back. */
  input: ByteString = "";
  /** What `input` was before and after the last character or byte was taken, so that `ungetc` need not copy it. */
  inputBeforeCharacter: ByteString = "";
  inputAfterCharacter: ByteString = "";
  /** All of `input` was read ahead where CRuby would not have, so `sysread` must not mind it. */
  inputIsSpare: boolean = false;
  /** Written and not yet flushed. */
  output: ByteString = "";
  /** In order. Whichever of their threads runs works on the first, so writes never mix and need no lock. */
  blockedWrites: BlockedWrite[] | null = null;
  /** Those that `close` must wake. */
  watchers: Watcher[] = [];
}

/** What the kernel would know and Node cannot tell it: the IOs that have been reopened, and those that children inherit. */
export const numbering = perVM(() => ({ reopened: new Map<number, RIO>(), inherited: new Set<RIO>() }));

export function setCloseOnExec(io: RIO, closes: boolean): void {
  io.closeOnExec = closes;
  numbering().inherited[closes ? "delete" : "add"](io);
}

export function ioError(message: string): RException {
  return rubyError("IOError", message);
}

export function endOfFile(): RException {
  return rubyError("EOFError", "end of file reached");
}

export function checkInitialized(io: RIO): RIO {
  if (io.descriptor === undefined) throw ioError("uninitialized stream");
  return io;
}

export function descriptorOf(io: RIO): Descriptor {
  const descriptor = io.descriptor;
  if (descriptor && !descriptor.isClosed && !io.frozen) return descriptor;
  checkFrozen(io);
  checkInitialized(io);
  throw descriptor === null ? ioError("closed stream") : systemError("EBADF", io.path?.bytes);
}

export function filenoOf(io: RIO): number {
  const descriptor = descriptorOf(io);
  return io.number ?? descriptor.fd;
}

export function writerOf(io: RIO): RIO {
  return io.tiedWriter ?? io;
}

/** Calls the host about an open IO, naming its path in any error. */
export function onDescriptor<T>(io: RIO, call: string, action: (descriptor: Descriptor) => T): T {
  const descriptor = descriptorOf(io);
  try {
    return action(descriptor);
  } catch (thrown) {
    throw translated(thrown, io.path?.bytes, call);
  }
}

const isIO = (value: Value): value is RIO => value instanceof RIO;

export function toIO(value: Value): Task<RIO> {
  return convert(value, "to_io", "IO", isIO);
}

export function tryIO(value: Value): Task<RIO | null> {
  return tryConvert(value, "to_io", "IO", isIO);
}

export const ioParam = param.converted((given) => (isIO(given) ? given : undefined), toIO);

export function removeWatcher(io: RIO, watcher: Watcher): void {
  if (io.watchers.length === 1) io.watchers.pop();
  else io.watchers = io.watchers.filter((other) => other !== watcher);
}
