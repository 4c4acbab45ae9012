import { freeze } from "../../object/instance-variables.ts";
import { unicodeVersion } from "../../host/process.ts";
import { CATALOG } from "../../encoding/catalog.ts";
import { allEncodings, type Encoding, encodingAt, findEncoding, US_ASCII } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { RRegexp } from "../../object/regexp.ts";
import type { Task } from "../../object/result.ts";
import { asciiString, compatibleEncoding, RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { symbolString } from "../string/symbol-string.ts";
import {
  defaultEncodings,
  encodingNamed,
  encodingObject,
  encodingOrNil,
  lookUpEncoding,
  REncoding,
  SPECIAL_NAMES,
  toEncoding,
} from "./encoding-object.ts";

const encodingClass = core.class<REncoding>("Encoding", { allocate: null });
encodingClass.undefineSingleton("new");
encodingClass.undefine("clone");

CATALOG.forEach(([names], index) => {
  const create = (): Value => encodingObject(encodingAt(index));
  for (const name of names.replace(/[-.:]/g, "_").split(" ")) {
    if (name < "A") continue;
    if (/[a-z]/.test(name) && /[A-Z]/.test(name)) encodingClass.constant(name[0].toUpperCase() + name.slice(1), create);
    encodingClass.constant(name.toUpperCase(), create);
  }
});

primitives.method("core#encoding", [param.string], (_core, name) => encodingObject(findEncoding(name.bytes)!));

function nameString(name: string): RString {
  return frozenLiteral({ kind: "string", bytes: name, encoding: "US-ASCII" });
}

function namesOf(encoding: Encoding): string[] {
  const special = [...SPECIAL_NAMES.keys()].filter((name) => encodingNamed(name) === encoding);
  return [encoding.name, ...encoding.aliases, ...special];
}

encodingClass.method(["to_s", "name"], [], (self) => nameString(self.encoding.name));
encodingClass.method("names", [], (self) => new RArray(namesOf(self.encoding).map(nameString)));
encodingClass.method("dummy?", [], (self) => self.encoding.dummy);
encodingClass.method("ascii_compatible?", [], (self) => self.encoding.asciiCompatible);
encodingClass.method("_dump", [param.optionalValue], (self) => nameString(self.encoding.name));
encodingClass.singletonMethod("_load", [param.value], (_class, name) => name);

encodingClass.method("inspect", [], ({ encoding }) =>
  asciiString(`#<Encoding:${encoding.displayName}${encoding.dummy ? " (dummy)" : ""}>`),
);

encodingClass.singletonMethod("list", [], () => new RArray(allEncodings().map(encodingObject)));

encodingClass.singletonMethod("name_list", [], () => {
  const names = [...CATALOG.flatMap(([each]) => each.split(" ")), ...SPECIAL_NAMES.keys()];
  return new RArray(names.map(nameString));
});

encodingClass.singletonMethod("aliases", [], () => {
  const aliases = new RHash();
  for (const encoding of allEncodings()) {
    for (const alias of namesOf(encoding).slice(1)) aliases.set(nameString(alias), nameString(encoding.name));
  }
  return aliases;
});

encodingClass.singletonMethod("find", [param.value], function* (_class, name) {
  return encodingOrNil(yield* lookUpEncoding(name));
});

encodingClass.singletonMethod("default_external", [], () => encodingObject(defaultEncodings().external));
encodingClass.singletonMethod("default_internal", [], () => encodingOrNil(defaultEncodings().internal));

encodingClass.singletonMethod("locale_charmap", [], () => {
  const { locale } = defaultEncodings();
  return asciiString(locale === US_ASCII ? "ANSI_X3.4-1968" : locale.name);
});

encodingClass.singletonMethod("default_external=", [param.value], function* (_class, value) {
  yield* warn("setting Encoding.default_external", "verbose");
  if (value === null) throw argumentError("default external can not be nil");
  defaultEncodings().external = yield* toEncoding(value);
  return value;
});

encodingClass.singletonMethod("default_internal=", [param.value], function* (_class, value) {
  yield* warn("setting Encoding.default_internal", "verbose");
  defaultEncodings().internal = value === null ? null : yield* lookUpEncoding(value);
  return value;
});

function* encodingOf(value: Value): Task<Encoding | undefined> {
  if (value instanceof RString || value instanceof REncoding) return value.encoding;
  if (value instanceof RSymbol) return symbolString(value).encoding;
  const encoding = value instanceof RRegexp ? yield send(value, "encoding") : null;
  return encoding instanceof REncoding ? encoding.encoding : undefined;
}

encodingClass.singletonMethod("compatible?", [param.value, param.value], function* (_class, left, right) {
  if (left instanceof RString && right instanceof RString) return encodingOrNil(compatibleEncoding(left, right));
  const [first, second] = [yield* encodingOf(left), yield* encodingOf(right)];
  if (first === undefined || second === undefined) return null;
  if (first === second || (right instanceof RString && right.byteLength === 0)) return encodingObject(first);
  if (!first.asciiCompatible || !second.asciiCompatible) return null;
  if (!(right instanceof RString) && second === US_ASCII) return encodingObject(first);
  if (!(left instanceof RString) && first === US_ASCII) return encodingObject(second);
  // CRuby swaps the operands to put the String first, but not their encodings.
  return [left, right].some((value) => value instanceof RString && value.isAscii) ? encodingObject(second) : null;
});

core.class("Encoding").constant("UNICODE_VERSION", () => freeze(asciiString(`${unicodeVersion()}.0`)));
