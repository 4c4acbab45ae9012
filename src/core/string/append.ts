import { BINARY, US_ASCII } from "../../encoding/encoding.ts";
import { className } from "../../object/describe.ts";
import { checkFrozen, rangeError, typeError } from "../../object/errors.ts";
import { bitAnd } from "../../object/integer.ts";
import { type Task, type Outcome } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Integer, isInteger, type Value } from "../../object/value.ts";
import { toStr } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { bytesOfCodePoint } from "./characters.ts";
import { mutator, withStrings } from "./class.ts";
import { replaceBytes } from "./element.ts";

function appendCodePoint(self: RString, code: Integer): void {
  if (typeof code === "bigint") throw rangeError("bignum out of char range");
  if (self.tryAppendByte(code)) return;
  if (self.encoding === US_ASCII && code >= 0x80 && code <= 0xff) self.encoding = BINARY;
  self.appendBytes(bytesOfCodePoint(code, self.encoding));
}

function* appendAll(self: RString, values: readonly Value[]): Task {
  // The receiver may be among the values, and counts as it was before the call.
  const suffix = values.length === 1 ? self : self.derive("");
  for (const value of values) {
    if (isInteger(value)) appendCodePoint(suffix, value);
    else suffix.append(yield* toStr(value));
  }
  checkFrozen(self);
  if (suffix !== self) self.append(suffix);
  return self;
}

function append(self: RString, value: Value): Outcome {
  if (value instanceof RString) self.append(value);
  else if (isInteger(value)) appendCodePoint(self, value);
  else return appendAll(self, [value]);
  return self;
}

mutator("<<", [param.value], append);
mutator("concat", [param.rest], (self, values) =>
  values.length === 1 ? append(self, values[0]) : appendAll(self, values),
);

mutator("prepend", [param.rest], (self, values) =>
  withStrings(values, (strings) => {
    const prefix = self.derive("");
    for (const string of strings) prefix.append(string);
    replaceBytes(self, 0, 0, prefix);
    return self;
  }),
);

mutator("append_as_bytes", [param.rest], (self, values) => {
  let bytes = "";
  for (const value of values) {
    if (value instanceof RString) bytes += value.bytes;
    else if (isInteger(value)) bytes += String.fromCharCode(Number(bitAnd(value, 0xff)));
    else throw typeError(`wrong argument type ${className(value)} (expected String or Integer)`);
  }
  self.appendBytes(bytes);
  return self;
});
