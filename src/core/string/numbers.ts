import { type ByteString, byteOf, sizeOf } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { RString } from "../../object/string.ts";
import type { Integer } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { parseFloat, parseInteger } from "../numeric/parse.ts";
import { checkAsciiCompatible } from "./characters.ts";
import { stringClass } from "./class.ts";

/** The value of up to nine digits with nothing around them, and otherwise -1. */
function plainDigits(bytes: ByteString): number {
  const size = sizeOf(bytes);
  if (size > 9) return -1;
  let value = 0;
  for (let offset = 0; offset < size; offset++) {
    const digit = byteOf(bytes, offset) - 0x30;
    if (digit < 0 || digit > 9) return -1;
    value = (Math.imul(value, 10) + digit) | 0;
  }
  return value;
}

function toIntegerIn(string: RString, radix: number): Integer {
  checkAsciiCompatible(string);
  const plain = radix === 10 ? plainDigits(string.bytes) : -1;
  return plain >= 0 ? plain : parseInteger(string.bytes, radix, false);
}

stringClass.method("to_i", [param.optional(param.int)], (self, radix = 10) => {
  if (radix < 0 || radix === 1 || radix > 36) throw argumentError(`invalid radix ${radix}`);
  return toIntegerIn(self, radix);
});

stringClass.method("hex", [], (self) => toIntegerIn(self, 16));
stringClass.method("oct", [], (self) => toIntegerIn(self, -8));

stringClass.method("to_f", [], (self) => {
  checkAsciiCompatible(self);
  return new RFloat(parseFloat(self.bytes, false));
});
