import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, runOf, sizeOf } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import { commonEncoding, RString, utf8String } from "../../object/string.ts";
import * as param from "../../vm/parameters.ts";
import { checkSize } from "./characters.ts";
import { stringClass } from "./class.ts";

function padding(pad: RString, count: number): ByteString {
  if (count === 0) return "";
  const { length } = pad;
  checkSize((count / length) * pad.byteLength);
  if (length === 1) return pad.bytes.repeat(count);
  return pad.bytes.repeat(Math.floor(count / length)) + pad.byteSlice(0, pad.byteOffset(count % length));
}

function justifyPlainly(string: RString, width: number, pad: ByteString, leftShare: number): RString {
  const missing = width - string.length;
  if (missing <= 0) return string.copy();
  checkSize(width);
  const left = (missing * leftShare) | 0;
  return string.withAsciiChanged(runOf(pad, left) + string.bytes + runOf(pad, missing - left));
}

/** `leftShare` is how much of the padding goes before the text. */
function declareJustify(name: string, leftShare: number): void {
  stringClass.method(name, [param.long, param.optional(param.string)], (self, width, given) => {
    const isPlain = given === undefined || (given.byteLength === 1 && given.isAscii);
    if (isPlain && self.isUtf8) return justifyPlainly(self, width, given?.bytes ?? " ", leftShare);
    const pad = given ?? self.derive(self.encoding.fromAscii(" "));
    const encoding = commonEncoding(self, pad);
    if (pad.byteLength === 0) throw argumentError("zero width padding");
    const missing = width - self.length;
    if (missing <= 0) return self.copy();
    const left = Math.floor(missing * leftShare);
    const bytes = padding(pad, left) + self.bytes + padding(pad, missing - left);
    if (encoding === UTF_8 && self.isUtf8 && pad.isUtf8) return utf8String(bytes, sizeOf(bytes) - width);
    return pad.isAscii && encoding === self.encoding ? self.derive(bytes) : new RString(bytes, encoding);
  });
}

declareJustify("ljust", 0);
declareJustify("center", 0.5);
declareJustify("rjust", 1);
