import { reverseBytes } from "../../encoding/bulk.ts";
import { splitChars } from "../../encoding/ctype.ts";
import { dumpBytes } from "../../encoding/escape.ts";
import { byteOf, bytesFromBuffer, scratchBuffer, repeatBytes, sizeOf } from "../../encoding/text.ts";
import { utf8LengthFor } from "../../encoding/utf8.ts";
import { realClassOf } from "../../object/class-of.ts";
import { argumentError, checkFrozen } from "../../object/errors.ts";
import { stringCode } from "../../object/hash-code.ts";
import type { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { binaryString, RString, utf8String } from "../../object/string.ts";
import { classes, moduleNamed, shapes } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { invoke } from "../../vm/call.ts";
import { toLong, tryString } from "../../vm/conversion.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import * as param from "../../vm/parameters.ts";
import { toEncoding } from "../encoding/encoding-object.ts";
import { checkSize, codePointAt } from "./characters.ts";
import { mutator, prepareChange, stringClass, update } from "./class.ts";
import { inspectString } from "./inspect.ts";
import { toSymbol } from "./symbol-string.ts";
import { undump } from "./undump.ts";

stringClass.singletonMethod("try_convert", [param.value], (_class, value) => tryString(value));

function* initializeWith(self: RString, source: RString | undefined, keywords: RHash): Task {
  const [capacity, encoding] = takeKeywords(keywords, ["capacity", "encoding"]);
  yield* prepareChange(self);
  if (source !== undefined) self.replace(source);
  if (capacity !== undefined && capacity !== null) yield* toLong(capacity);
  if (encoding !== undefined && encoding !== null) self.encoding = yield* toEncoding(encoding);
  return self;
}

stringClass.method("initialize", [param.optional(param.string), param.keywords], (self, source, keywords) => {
  if (keywords !== undefined) return initializeWith(self, source, keywords);
  if (source === undefined) return self;
  checkFrozen(self);
  self.replace(source);
  return self;
});

mutator(["replace", "initialize_copy"], [param.string], (self, other) => {
  self.replace(other);
  return self;
});

mutator("clear", [], (self) => {
  self.bytes = "";
  return self;
});

/** A plain String with no instance variables, singleton class or subclass. */
function isBare(string: RString): boolean {
  return string.shape === shapes.string || string.shape === shapes.string.asFrozen();
}

const copiesPlainly = builtinFinder("initialize_copy", { "String#replace": true });

function duplicate(self: RString): Outcome {
  if (isBare(self) && copiesPlainly(self)) return self.copy();
  return invoke(moduleNamed("Kernel").methods.get("dup")!.body as MethodBody, self, [], undefined, null);
}

stringClass.method("dup", [], duplicate);
stringClass.method("+@", [], (self) => (self.frozen || self.chilled ? self.copy(realClassOf(self).rootShape()) : self));

stringClass.method(["-@", "dedup"], [], (self) => {
  if (isBare(self)) return frozenLiteral({ kind: "string", bytes: self.bytes, encoding: self.encoding.name });
  return self.frozen ? self : freeze(self.copy(realClassOf(self).rootShape()));
});

stringClass.method("freeze", [], (self) => {
  self.chilled = false;
  return freeze(self);
});

stringClass.method(["to_s", "to_str"], [], (self) =>
  self.klass === classes.String || realClassOf(self) === classes.String ? self : self.copy(),
);
stringClass.method(["to_sym", "intern"], [], toSymbol);
stringClass.method(["length", "size"], [], (self) => self.length);
stringClass.method("empty?", [], (self) => self.byteLength === 0);
stringClass.method("hash", [], stringCode);

stringClass.method("inspect", [], inspectString);
stringClass.method("undump", [], undump);

stringClass.method("dump", [], ({ bytes, encoding }) => {
  const dumped = dumpBytes(bytes, encoding);
  if (encoding.asciiCompatible) return new RString(dumped, encoding);
  return binaryString(`${dumped}.dup.force_encoding("${encoding.name}")`);
});

stringClass.method("+", [param.string], (self, other) => self.plus(other));

stringClass.method("*", [param.long], (self, times) => {
  if (times < 0) throw argumentError("negative argument");
  if (self.byteLength * times >= 2 ** 63) throw argumentError("argument too big");
  checkSize(self.byteLength * times);
  const bytes = repeatBytes(self.bytes, times);
  return self.utf8Surplus > 0 ? utf8String(bytes, (self.surplus * times) | 0) : self.derive(bytes);
});

function reverse(string: RString): RString {
  const { bytes } = string;
  const size = sizeOf(bytes);
  if (string.isSingleByte) return string.withAsciiChanged(reverseBytes(bytes));
  if (!string.isUtf8) return string.derive(splitChars(bytes, string.encoding).reverse().join(""));
  const output = scratchBuffer(size);
  for (let offset = 0, end = size; end > 0;) {
    const lead = byteOf(bytes, offset++);
    const length = utf8LengthFor(lead);
    output[(end -= length)] = lead;
    for (let i = 1; i < length; i++) output[end + i] = byteOf(bytes, offset++);
  }
  return string.withAsciiChanged(bytesFromBuffer(output, 0, size));
}

stringClass.method("reverse", [], reverse);

mutator("reverse!", [], (self) => update(self, reverse(self)) ?? self);

stringClass.method("ord", [], (self) => {
  if (self.byteLength === 0) throw argumentError("empty string");
  return self.isKnownAscii ? self.byteAt(0) : codePointAt(self.bytes, 0, self.encoding);
});

stringClass.method("chr", [], (self) => self.substring(0, self.byteOffset(1)));
