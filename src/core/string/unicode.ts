import { US_ASCII } from "../../encoding/encoding.ts";
import { defaultReplacement, replaceErrors, splitAtErrors } from "../../encoding/invalid.ts";
import type { ByteString } from "../../encoding/text.ts";
import { decodeText, encodeText } from "../../encoding/transcode/charset.ts";
import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { incompatibleEncodings, RString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { asString, toStr } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { encodingObject, encodingParameter } from "../encoding/encoding-object.ts";
import { compatibilityError, invalidBytesError } from "./characters.ts";
import { mutator, prepareChange, stringClass, update } from "./class.ts";

// What a String's bytes mean in its encoding: validity, repair and Unicode normalization.

stringClass.method("encoding", [], (self) => encodingObject(self.encoding));
stringClass.method("ascii_only?", [], (self) => self.isAscii);
stringClass.method("valid_encoding?", [], (self) => self.isValid);

mutator("force_encoding", [encodingParameter], (self, encoding) => {
  self.encoding = encoding;
  return self;
});

function checkReplacement(string: RString, replacement: RString): ByteString {
  if (!replacement.isValid) throw argumentError(`replacement must be valid byte sequence '${replacement.text}'`);
  if (replacement.isAscii ? string.encoding.minLength === 1 : replacement.encoding === string.encoding) {
    return replacement.bytes;
  }
  throw incompatibleEncodings(string.encoding, replacement.encoding);
}

export function* scrubString(string: RString, replacement: Value | undefined, block: RProc | null): Task<RString> {
  const given = replacement ?? null;
  if (given !== null && block !== null) throw argumentError("both of block and replacement given");
  if (string.isValid) return string.copy();
  const { bytes, encoding } = string;
  const fixed = given === null ? defaultReplacement(encoding) : checkReplacement(string, yield* toStr(given));
  const pieces = splitAtErrors(bytes, encoding);
  for (let i = 1; i < pieces.length; i += 2) {
    const chosen = block && (yield* toStr(yield yieldValue(block, new RString(pieces[i], encoding))));
    pieces[i] = chosen === null ? fixed : checkReplacement(string, chosen);
  }
  return new RString(pieces.join(""), encoding);
}

stringClass.method("scrub", [param.optionalValue, param.block], (self, replacement, block) => {
  if (block !== null || !(replacement === undefined || replacement instanceof RString))
    return scrubString(self, replacement, block);
  if (self.isValid) return self.copy();
  const { bytes, encoding } = self;
  const fixed = replacement === undefined ? defaultReplacement(encoding) : checkReplacement(self, replacement);
  return new RString(replaceErrors(bytes, encoding, fixed), encoding);
});

stringClass.method("scrub!", [param.optionalValue, param.block], function* (self, replacement, block) {
  const scrubbed = yield* scrubString(self, replacement, block);
  if (self.isValid) return self;
  yield* prepareChange(self);
  self.replace(scrubbed);
  return self;
});

function* normalizeString(string: RString, form: Value = symbol("nfc")): Task<RString> {
  const { bytes, encoding } = string;
  if (encoding === US_ASCII) return string.copy();
  if (!encoding.unicode && encoding.name !== "GB18030") {
    throw compatibilityError(`Unicode Normalization not appropriate for ${encoding.name}`);
  }
  if (!(form instanceof RSymbol && /^nfk?[cd]$/.test(form.name))) {
    throw argumentError(`Invalid normalization form ${(yield* asString(form)).text}.`);
  }
  if (!string.isValid) throw invalidBytesError(encoding);
  return new RString(
    encodeText(decodeText(bytes, encoding).normalize(form.name.toUpperCase()), encoding) ?? bytes,
    encoding,
  );
}

stringClass.method("unicode_normalize", [param.optionalValue], normalizeString);

mutator("unicode_normalize!", [param.optionalValue], function* (self, form) {
  return update(self, yield* normalizeString(self, form)) ?? self;
});

stringClass.method("unicode_normalized?", [param.optionalValue], function* (self, form) {
  return (yield* normalizeString(self, form)).bytes === self.bytes;
});
