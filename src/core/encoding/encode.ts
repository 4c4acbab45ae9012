import { findEncoding } from "../../encoding/encoding.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { mutator, stringClass } from "../string/class.ts";
import { defaultEncodings, REncoding } from "./encoding-object.ts";
import { conversionOptions } from "./options.ts";
import { toSide, transcodeString } from "./transcode.ts";

function* encode(
  self: RString,
  to: Value | undefined,
  from: Value | undefined,
  keywords: RHash | undefined,
): Task<RString> {
  const options = yield* conversionOptions(keywords);
  if (to !== undefined) {
    const destination = yield* toSide(to);
    return yield* transcodeString(self, from === undefined ? self.encoding : yield* toSide(from), destination, options);
  }
  // Converting to the default internal encoding replaces whatever it cannot convert.
  const destination = defaultEncodings().internal ?? self.encoding;
  const replaceInvalid = options.replaceInvalid || destination !== self.encoding;
  const onUndefined = options.onUndefined ?? "replace";
  return yield* transcodeString(self, self.encoding, destination, { ...options, replaceInvalid, onUndefined });
}

const PARAMETERS = [param.optionalValue, param.optionalValue, param.keywords] as const;

/** Undefined unless the bytes are sure to stay as they are. */
function relabel(string: RString, to: Value | undefined): RString | undefined {
  const destination =
    to instanceof REncoding ? to.encoding : to instanceof RString ? findEncoding(to.bytes) : undefined;
  if (destination === string.encoding) return string.copy();
  return destination?.asciiCompatible && string.isAscii ? asciiBytes(string.bytes, destination) : undefined;
}

stringClass.method(
  "encode",
  PARAMETERS,
  (self, to, from, keywords) =>
    (from === undefined && keywords === undefined ? relabel(self, to) : undefined) ?? encode(self, to, from, keywords),
);

mutator("encode!", PARAMETERS, function* (self, to, from, keywords) {
  self.replace(yield* encode(self, to, from, keywords));
  return self;
});
