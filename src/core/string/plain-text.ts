import { digitsOf } from "../../encoding/digits.ts";
import type { RFloat } from "../../object/float.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { floatToString } from "../float/functions.ts";
import { symbolText } from "./symbol-string.ts";

const textOf = builtinFinder<(value: never) => RString>("to_s", {
  "Integer#to_s": (value: number | bigint) => asciiBytes(digitsOf(value, 10)),
  "Float#to_s": ({ value }: RFloat) => asciiBytes(floatToString(value)),
  "Symbol#to_s": symbolText,
});

/** What `to_s` would give, to be read and not kept. Undefined if finding that out takes a call. */
export function plainText(value: Value): RString | undefined {
  return value instanceof RString ? value : textOf(value)?.(value as never);
}
