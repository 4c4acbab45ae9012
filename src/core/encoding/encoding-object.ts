import { BINARY, type Encoding, findEncoding, UTF_8 } from "../../encoding/encoding.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import { nameSerial } from "../../object/name-serial.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { toStr } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";

/** An Encoding as Ruby sees it. Each VM has one for each encoding. */
export class REncoding extends RBasic {
  constructor(readonly encoding: Encoding) {
    super(classNamed("Encoding").rootShape().asFrozen());
  }

  get fixedSerial(): number {
    return nameSerial(`#<Encoding:${this.encoding.name}>`);
  }
}

const objects = perVM((): (REncoding | undefined)[] => []);

export function encodingObject(encoding: Encoding): REncoding {
  return (objects()[encoding.index] ??= new REncoding(encoding));
}

export function encodingOrNil(encoding: Encoding | null | undefined): Value {
  return encoding ? encodingObject(encoding) : null;
}

export interface DefaultEncodings {
  external: Encoding;
  internal: Encoding | null;
  locale: Encoding;
}

/** `Encoding.default_external` and its kin. The command sets them from its options and the locale. */
export const defaultEncodings = perVM((): DefaultEncodings => ({ external: UTF_8, internal: null, locale: UTF_8 }));

/** The names that stand for a default, and which one. */
export const SPECIAL_NAMES: ReadonlyMap<string, keyof DefaultEncodings> = new Map([
  ["locale", "locale"],
  ["external", "external"],
  ["filesystem", "external"],
  ["internal", "internal"],
]);

/** Undefined for an unknown name, and null for "internal" when there is no such default. */
export function encodingNamed(name: string): Encoding | null | undefined {
  const special = SPECIAL_NAMES.get(name.toLowerCase());
  return special === undefined ? findEncoding(name) : defaultEncodings()[special];
}

/** `Encoding.find`. */
export function* lookUpEncoding(value: Value): Task<Encoding | null> {
  if (value instanceof REncoding) return value.encoding;
  const name = yield* toStr(value);
  if (!name.encoding.asciiCompatible) throw argumentError("invalid encoding name (non ASCII)");
  if (name.bytes.includes("\0")) throw argumentError("invalid encoding name (NUL byte)");
  const encoding = encodingNamed(name.bytes);
  if (encoding === undefined) throw argumentError(`unknown encoding name - ${name.text}`);
  return encoding;
}

/** An Encoding or the name of one. */
export function* toEncoding(value: Value): Task<Encoding> {
  return (yield* lookUpEncoding(value)) ?? BINARY;
}

export const encodingParameter = param.converted(
  (given) =>
    given instanceof REncoding
      ? given.encoding
      : given instanceof RString && given.isAscii
        ? findEncoding(given.bytes)
        : undefined,
  toEncoding,
);
