import { WRITABLE } from "../../host/descriptor/descriptor.ts";
import { synchronize } from "../../host/file-system.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { asString } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { offload } from "../fiber/offload.ts";
import { needsEncoding } from "./format.ts";
import { hasSchedulerHook, writeThroughScheduler } from "./hooks.ts";
import { isReadyToRead } from "./input.ts";
import { RIO, descriptorOf, ioParam, onDescriptor, writerOf } from "./io.ts";
import { raisesOption } from "./mode.ts";
import { afterFlush, beginWrite, checkWritable, flush, giveBackInput, writeSome, writeStrings } from "./output.ts";
import { print, printf, putc, puts, thenGive, writeOne } from "./print.ts";
import { noteNonblockingCall, onFile, wouldBlock } from "./reading.ts";
import { awaitReady } from "./wait.ts";

const io = core.class<RIO>("IO");
const textParam = param.converted((given) => (given instanceof RString ? given : undefined), asString);

function* convertAndWrite(self: RIO, args: Value[]): Task {
  const strings: RString[] = [];
  for (const item of args) strings.push(yield* asString(item));
  return strings.length === 1 && strings[0].byteLength === 0 ? 0 : yield* writeStrings(self, strings);
}

io.method("write", [param.rest], (self, args): Outcome => {
  let bytes = "";
  for (let index = 0; index < args.length; index++) {
    const string = args[index];
    if (!(string instanceof RString) || needsEncoding(writerOf(self), string)) return convertAndWrite(self, args);
    bytes += string.bytes;
  }
  if (bytes === "" && args.length !== 1) checkWritable(self);
  const rest = bytes === "" ? null : beginWrite(checkWritable(self), bytes);
  return rest === null ? bytes.length : thenGive(rest, bytes.length);
});

io.method("<<", [param.value], writeOne);
io.method("puts", [param.rest], puts);
io.method("print", [param.rest, param.cell], print);
io.method("printf", [param.rest], printf);
io.method("putc", [param.value], putc);

io.method("syswrite", [textParam], function* (self, string) {
  const writer = checkWritable(self);
  const bytes = string.bytes;
  if (writer.output !== "") yield* warn("syswrite for buffered IO");
  if (hasSchedulerHook("io_write")) return yield* writeThroughScheduler(writer, bytes);
  for (;;) {
    const count = writeSome(writer, bytes);
    if (count > 0 || bytes === "") return count;
    yield* awaitReady(writer, WRITABLE);
  }
});

function writeAtOnce(writer: RIO, { bytes }: RString, raises: boolean): Result {
  noteNonblockingCall(writer);
  const count = writeSome(writer, bytes);
  return count > 0 || bytes === "" ? count : wouldBlock("Writable", "write", raises);
}

function* flushAndWriteAtOnce(writer: RIO, string: RString, raises: boolean): Task {
  yield* flush(writer);
  return yield writeAtOnce(writer, string, raises);
}

io.method("write_nonblock", [textParam, param.keywords], (self, string, options) => {
  const raises = raisesOption(options);
  const writer = checkWritable(self);
  return writer.output === "" ? writeAtOnce(writer, string, raises) : flushAndWriteAtOnce(writer, string, raises);
});

io.method("pwrite", [textParam, param.long], function* (self, string, position) {
  const writer = checkWritable(self);
  if (hasSchedulerHook("io_pwrite")) return yield* writeThroughScheduler(writer, string.bytes, position);
  return onFile(writer, position, "rb_io_pwrite", (file) => file.writeAt(string.bytes, position));
});

io.method("flush", [], (self) => {
  const writer = writerOf(self);
  descriptorOf(writer);
  if (writer.output === "" && writer.input === "") return self;
  return afterFlush(writer, () => {
    giveBackInput(writer);
    return self;
  });
});

io.method(["fsync", "fdatasync"], [], function* (self) {
  yield* flush(writerOf(self));
  yield* offload(() => onDescriptor(writerOf(self), "rb_io_fsync", (descriptor) => synchronize(descriptor.fd)));
  return 0;
});

io.method("sync", [], (self) => {
  descriptorOf(writerOf(self));
  return writerOf(self).sync;
});

io.method("sync=", [param.value], (self, sync) => {
  descriptorOf(writerOf(self));
  writerOf(self).sync = isTruthy(sync);
  return sync;
});

primitives.method("io_check_directions", [param.value, param.value], (_, input, output) => {
  if (input instanceof RIO) isReadyToRead(input);
  if (output instanceof RIO) checkWritable(output);
  return null;
});

/** For `IO.copy_stream`, which neither converts nor buffers. */
primitives.method("io_write_bytes", [ioParam, param.string], function* (_, target, { bytes }) {
  const writer = checkWritable(target);
  yield* beginWrite(writer, bytes) ?? flush(writer);
  return null;
});
