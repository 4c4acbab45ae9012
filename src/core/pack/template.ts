import type { ByteString } from "../../encoding/text.ts";
import { argumentError, rangeError } from "../../object/errors.ts";
import { Memo } from "../string/memo.ts";

export interface NumberLayout {
  readonly kind: "signed" | "unsigned" | "float";
  readonly size: number;
  readonly littleEndian: boolean;
}

export interface Directive {
  readonly type: string;
  /** Undefined if none was written. */
  readonly count: number | "*" | undefined;
  /** For the directives that hold fixed-size numbers. */
  readonly layout: NumberLayout | undefined;
}

const INTEGER_SIZES: Readonly<Record<string, number | undefined>> = { c: 1, s: 2, i: 4, l: 4, q: 8, j: 8 };
const FIXED_ORDER_SIZES: Readonly<Record<string, number | undefined>> = { n: 2, N: 4, v: 2, V: 4 };
const FLOAT_SIZES: Readonly<Record<string, number | undefined>> = { f: 4, F: 4, e: 4, g: 4, d: 8, D: 8, E: 8, G: 8 };
const MODIFIABLE = "sSiIlLqQjJ";

/** Native sizes and byte order are those of 64-bit little-endian Linux. */
function layoutOf(type: string, modifiers: string): NumberLayout | undefined {
  const floatSize = FLOAT_SIZES[type];
  if (floatSize !== undefined) return { kind: "float", size: floatSize, littleEndian: !"gG".includes(type) };
  const fixedSize = FIXED_ORDER_SIZES[type];
  if (fixedSize !== undefined) return { kind: "unsigned", size: fixedSize, littleEndian: "vV".includes(type) };
  const size = "lL".includes(type) && /[_!]/.test(modifiers) ? 8 : INTEGER_SIZES[type.toLowerCase()];
  if (size === undefined) return undefined;
  return { kind: type < "a" ? "unsigned" : "signed", size, littleEndian: !modifiers.includes(">") };
}

function parse(source: ByteString): Directive[] {
  const directives: Directive[] = [];
  for (const [, type, modifiers, count] of source.matchAll(/#[^\n]*|([^ \t-\r])([_!<>]*)(\*|\d*)/g)) {
    if (type === undefined) continue;
    if (modifiers !== "" && !MODIFIABLE.includes(type)) {
      throw argumentError(`'${modifiers[0]}' allowed only after types ${MODIFIABLE}`);
    }
    if (/[<>].*[<>]/.test(modifiers)) throw rangeError("Can't use both '<' and '>'");
    if (Number(count) >= 2 ** 63) throw rangeError("pack length too big");
    const parsedCount = count === "" ? undefined : count === "*" ? count : Number(count);
    directives.push({ type, count: parsedCount, layout: layoutOf(type, modifiers) });
  }
  return directives;
}

export const packTemplates = new Memo(parse);

export function rejectDirective(operation: "pack" | "unpack", type: string, template: ByteString): never {
  if (type === "%") throw argumentError("% is not supported");
  const show = (bytes: ByteString): string =>
    bytes.replace(/[^ -~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
  throw argumentError(`unknown ${operation} directive '${show(type)}' in '${show(template)}'`);
}
