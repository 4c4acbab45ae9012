import { bytesIn } from "../../core/encoding/transcode.ts";
import { systemError } from "../../core/errno/system-error.ts";
import { print, printf, putc, puts, writeOne } from "../../core/io/print.ts";
import { BINARY, US_ASCII } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { isError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { incompatibleEncodings, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { asString } from "../../vm/conversion.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RStringIO, Stream } from "./string-io.ts";

/** A String's bytes in the stream's encoding, or as they are if either side is only bytes. */
export function bytesFor({ encoding }: Stream, string: RString): ByteString {
  if (encoding === string.encoding || encoding === BINARY || encoding === US_ASCII) return string.bytes;
  const isOnlyBytes = string.encoding === BINARY || string.encoding === US_ASCII;
  if (isOnlyBytes && encoding.asciiCompatible) return string.bytes;
  try {
    return bytesIn(string, encoding);
  } catch (thrown) {
    if (!isError(thrown, "EncodingError")) throw thrown;
    if (isOnlyBytes) return string.bytes;
    throw incompatibleEncodings(encoding, string.encoding);
  }
}

function writeString(stream: Stream, string: RString): number {
  const bytes = bytesFor(stream, string);
  if (bytes !== "") stream.write(bytes === string.bytes ? string : new RString(bytes, stream.encoding));
  return stream.string === null ? 0 : bytes.length;
}

function* writeAll({ writer }: RStringIO, values: readonly Value[]): Task {
  let written = 0;
  for (const value of values) written += writeString(writer, yield* asString(value));
  return written;
}

export function declareWriting(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("write", [param.rest], (self, values) =>
    values.length === 1 && values[0] instanceof RString ? writeString(self.writer, values[0]) : writeAll(self, values),
  );

  stringIO.method("<<", [param.value], writeOne);
  stringIO.method("syswrite", [param.value], (self, value) => send(self, "write", value));
  stringIO.method("write_nonblock", [param.value, param.keywords], (self, value) => send(self, "write", value));
  stringIO.method("puts", [param.rest], puts);
  stringIO.method("print", [param.rest, param.cell], print);
  stringIO.method("printf", [param.rest], printf);
  stringIO.method("putc", [param.value], putc);

  stringIO.method("truncate", [param.long], ({ writer }, size) => {
    if (size < 0) throw systemError("EINVAL", "negative length");
    writer.resize(size);
    return 0;
  });
}
