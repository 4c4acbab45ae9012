import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { mutator, stringClass } from "../string/class.ts";
import { defaultEncodings } from "./encoding-object.ts";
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

stringClass.method("encode", PARAMETERS, encode);

mutator("encode!", PARAMETERS, function* (self, to, from, keywords) {
  self.replace(yield* encode(self, to, from, keywords));
  return self;
});
