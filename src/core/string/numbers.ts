import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { RString } from "../../object/string.ts";
import type { Integer } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { parseFloat, parseInteger } from "../numeric/parse.ts";
import { checkAsciiCompatible } from "./characters.ts";
import { stringClass } from "./class.ts";

function toIntegerIn(string: RString, radix: number): Integer {
  checkAsciiCompatible(string);
  return parseInteger(string.bytes, radix, false);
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
