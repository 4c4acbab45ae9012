import { checkAsciiCompatible } from "../../core/string/characters.ts";
import { integerFromDigits } from "../../core/numeric/parse.ts";
import {
  acceptGroupKey,
  type GroupKey,
  groupIndex,
  lastMatched,
  namesOf,
  nameString,
} from "../../core/regexp/groups.ts";
import { acceptNeedle, type Needle } from "../../core/regexp/search.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { dumpBytes } from "../../encoding/escape.ts";
import { RArray } from "../../object/array.ts";
import { className, typeName } from "../../object/describe.ts";
import { argumentError, checkFrozen, rangeError, rubyError, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { subtract } from "../../object/integer.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { asciiString, newString, type RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { toLong, toStr } from "../../vm/conversion.ts";
import { defineExtension, type ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RScanner, type ScanMode } from "./scanner.ts";

type Declaration = ModuleDeclaration<RScanner>;

const INSPECTED_BYTES = 5;

defineExtension("strscan", (library) => {
  const scanner = library.class<RScanner>("StringScanner", { allocate: (shape) => new RScanner(shape) });
  library.class("StringScanner::Error", { superclass: "StandardError" });
  library.class("Object").constant("ScanError", () => classNamed("StringScanner::Error"));
  scanner.constant("Version", () => freeze(asciiString("3.1.6")));
  scanner.constant("Id", () => freeze(asciiString("$Id$")));
  scanner.singletonMethod("must_C_version", [], (klass) => klass);
  declareState(scanner);
  declareScanning(scanner);
  declareResults(scanner);
});

function declareState(scanner: Declaration): void {
  scanner.method("initialize", [param.string, param.optionalValue], (self, string, options) => {
    self.source = string;
    self.fixedAnchor = options instanceof RHash && isTruthy(options.getSymbol(symbol("fixed_anchor")) ?? null);
    return self;
  });

  scanner.method("initialize_copy", [param.value], (self, other) => {
    if (!(other instanceof RScanner))
      throw typeError(`wrong argument type ${typeName(other)} (expected StringScanner)`);
    const { source, position, previous, match, base, regexp, fixedAnchor } = other;
    return Object.assign(self, { source, position, previous, match, base, regexp, fixedAnchor });
  });

  scanner.method("string", [], (self) => self.string);
  scanner.method("string=", [param.string], (self, string) => {
    self.moveTo(0);
    return (self.source = string);
  });

  scanner.method(["concat", "<<"], [param.string], (self, more) => {
    checkFrozen(self.string);
    self.string.append(more);
    return self;
  });

  scanner.method(["pos", "pointer"], [], (self) => self.position);
  scanner.method(["pos=", "pointer="], [param.long], (self, given) => {
    const position = given < 0 ? given + self.string.byteLength : given;
    if (position < 0 || position > self.string.byteLength) throw rangeError("index out of range");
    return (self.position = position);
  });

  scanner.method("reset", [], (self) => (self.moveTo(0), self));
  scanner.method("terminate", [], (self) => (self.moveTo(self.string.byteLength), self));
  scanner.method("unscan", [], (self) => {
    if (self.match === null) throw rubyError("StringScanner::Error", "unscan failed: previous match record not exist");
    self.moveTo(self.previous);
    return self;
  });

  scanner.method("charpos", [], ({ string, position }) => string.charIndex(Math.min(position, string.byteLength)));
  scanner.method("fixed_anchor?", [], (self) => self.fixedAnchor);
  scanner.method("eos?", [], (self) => self.restSize === 0);
  scanner.method("rest?", [], (self) => self.restSize > 0);
  scanner.method("rest_size", [], (self) => self.restSize);
  scanner.method("rest", [], (self) => peek(self, Infinity));
  scanner.method("peek", [param.long], peek);
  scanner.method("peek_byte", [], (self) => (self.restSize === 0 ? null : self.string.byteAt(self.position)));
  scanner.method(["beginning_of_line?", "bol?"], [], ({ string, position }) =>
    position > string.byteLength ? null : position === 0 || string.byteAt(position - 1) === 0x0a,
  );
  scanner.method("inspect", [], (self) => newString(`#<${className(self)} ${describe(self)}>`));
}

function peek(self: RScanner, length: number): RString {
  if (length < 0 && self.restSize > 0) throw argumentError("negative string size (or size too big)");
  return self.restSize === 0 ? self.string.derive("") : self.slice(self.position, self.position + length)!;
}

function describe({ source, position, restSize }: RScanner): string {
  if (restSize === 0) return "fin";
  const { bytes } = source!;
  const before =
    (position > INSPECTED_BYTES ? "..." : "") + bytes.slice(Math.max(0, position - INSPECTED_BYTES), position);
  const after = bytes.slice(position, position + INSPECTED_BYTES) + (restSize > INSPECTED_BYTES ? "..." : "");
  return `${position}/${bytes.length} ${position === 0 ? "" : `${dumpBytes(before, BINARY)} `}@ ${dumpBytes(after, BINARY)}`;
}

function declareScanning(scanner: Declaration): void {
  const pattern = param.converted<Needle>(acceptNeedle, toStr);
  const methods: [atPointer: string, further: string, advances: boolean, givesText: boolean][] = [
    ["scan", "scan_until", true, true],
    ["skip", "skip_until", true, false],
    ["check", "check_until", false, true],
    ["match?", "exist?", false, false],
  ];
  for (const anchored of [true, false]) {
    for (const [atPointer, further, advances, givesText] of methods) {
      const mode: ScanMode = { advances, givesText, anchored };
      scanner.method(anchored ? atPointer : further, [pattern], (self, needle) => self.scan(needle, mode));
    }
    scanner.method(
      anchored ? "scan_full" : "search_full",
      [pattern, param.value, param.value],
      (self, needle, advances, text) =>
        self.scan(needle, { advances: isTruthy(advances), givesText: isTruthy(text), anchored }),
    );
  }

  scanner.method("get_byte", [], (self) => self.take(1));
  scanner.method("scan_byte", [], (self) => self.take(1)?.byteAt(0) ?? null);
  scanner.method("getch", [], (self) => {
    const { string, position } = self;
    const isByte = string.isSingleByte || self.restSize === 0 || (string.isUtf8 && string.byteAt(position) < 0x80);
    return self.take(isByte ? 1 : string.encoding.charLengthAt(string.bytes, position));
  });
  scanner.privateMethod("scan_base10_integer", [], (self) => scanInteger(self, /([+-]?)(\d+)/y, 10));
  scanner.privateMethod("scan_base16_integer", [], (self) => scanInteger(self, /([+-]?)(?:0x)?([\da-fA-F]+)/y, 16));
}

function scanInteger(self: RScanner, syntax: RegExp, radix: number): Value {
  checkAsciiCompatible(self.string);
  syntax.lastIndex = self.position;
  const found = syntax.exec(self.string.bytes);
  self.take(found?.[0].length ?? 0);
  if (found === null) return null;
  const magnitude = integerFromDigits(found[2], radix);
  return found[1] === "-" ? subtract(0, magnitude) : magnitude;
}

function sizeOf(self: RScanner): number {
  return self.regexp?.pattern.groupCount ?? 1;
}

function groupAt(self: RScanner, key: GroupKey): Value {
  if (self.match === null) return null;
  return self.group(typeof key === "number" && key < 0 ? key + sizeOf(self) : groupIndex(self.regexp, self.match, key));
}

function* convertedGroupAt(self: RScanner, key: Value): Task {
  return groupAt(self, acceptGroupKey(key) ?? (yield* toLong(key)));
}

function declareResults(scanner: Declaration): void {
  scanner.method("matched?", [], (self) => self.match !== null);
  scanner.method("matched", [], (self) => self.group(0));
  scanner.method("matched_size", [], ({ match }) => match && match.end - match.start);
  scanner.method("size", [], (self) => self.match && sizeOf(self));
  scanner.method("pre_match", [], (self) => self.match && self.slice(0, self.base + self.match.start));
  scanner.method("post_match", [], (self) => self.match && self.slice(self.base + self.match.end, Infinity));

  scanner.method("[]", [param.value], (self, given): Outcome => {
    const key = acceptGroupKey(given);
    return key !== undefined ? groupAt(self, key) : self.match && convertedGroupAt(self, given);
  });

  scanner.method("values_at", [param.rest], function* (self, keys) {
    if (self.match === null) return null;
    const values: Value[] = [];
    for (const key of keys) values.push(yield* convertedGroupAt(self, key));
    return new RArray(values);
  });

  scanner.method("captures", [], (self) => {
    return self.match && new RArray(Array.from({ length: sizeOf(self) - 1 }, (_, index) => self.group(index + 1)));
  });

  scanner.method("named_captures", [], (self) => {
    const hash = new RHash();
    for (const [name, indexes] of namesOf(self.regexp)) {
      hash.set(nameString(self.regexp!, name), self.match && self.group(lastMatched(self.match, indexes)));
    }
    return hash;
  });
}
