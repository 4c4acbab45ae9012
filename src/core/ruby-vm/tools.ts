import type { Constant } from "../../bytecode/bytecode.ts";
import type { Literal } from "../../bytecode/literal.ts";
import type * as Tools from "../../bytecode/tools/bytecode-tools.ts";
import type { Runtime } from "../../bytecode/tools/runtime.ts";
import { loadBundle } from "../../host/assets.ts";
import { crc32 } from "../../host/compression.ts";
import { findEncoding } from "../../encoding/encoding.ts";
import { symbol } from "../../object/symbol.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import { floatToString } from "../float/functions.ts";
import { describeSource } from "../regexp/source.ts";
import { inspectString } from "../string/inspect.ts";
import { inspectSymbol } from "../symbol/inspect.ts";

export function bytecodeTools(): typeof Tools {
  return loadBundle("bytecode-tools.cjs") as typeof Tools;
}

function inspectPair(key: Literal, value: Literal): string {
  const shown = inspectConstant(key);
  if (typeof key !== "object" || key?.kind !== "symbol") return `${shown} => ${inspectConstant(value)}`;
  const isBare = /^:[\p{L}_][\p{L}\p{N}_]*[?!]?$/u.test(shown) || shown.startsWith(':"');
  return `${isBare ? shown.slice(1) : `"${shown.slice(1)}"`}: ${inspectConstant(value)}`;
}

/** What `inspect` gives, whatever a program has redefined. */
function inspectConstant(constant: Constant): string {
  if (constant === null || typeof constant !== "object") return String(constant ?? "nil");
  switch (constant.kind) {
    case "string":
      return inspectString(frozenLiteral(constant)).text;
    case "symbol":
      return inspectSymbol(symbol(constant.name)).text;
    case "regexp": {
      const source = frozenLiteral(constant.source);
      return source.derive(describeSource(source.bytes, source.encoding, constant.options)).text;
    }
    case "bignum":
      return constant.digits;
    case "float":
      return floatToString(Number(constant.text));
    case "rational":
      return `(${constant.numerator}/${constant.denominator})`;
    case "imaginary": {
      const part = inspectConstant(constant.value).replace(/^\(-/, "-(");
      return `(0${part.startsWith("-") ? "" : "+"}${part}${/\d$/.test(part) ? "" : "*"}i)`;
    }
    case "range": {
      const { begin, end, exclusive } = constant;
      const bound = (value: Literal): string => (value === null && begin !== end ? "" : inspectConstant(value));
      return `${bound(begin)}${exclusive ? "..." : ".."}${bound(end)}`;
    }
    case "encoding":
      return `#<Encoding:${constant.name === "ASCII-8BIT" ? "BINARY (ASCII-8BIT)" : constant.name}>`;
    case "class":
      return constant.name;
    case "array":
      return `[${constant.values.map(inspectConstant).join(", ")}]`;
    case "hash": {
      const { pairs } = constant;
      return `{${pairs.flatMap((key, index) => (index % 2 === 0 ? [inspectPair(key, pairs[index + 1])] : [])).join(", ")}}`;
    }
  }
}

/** The classes that compiled code names without looking up a constant. */
const LITERAL_CLASSES = /^(Object|Array|StandardError|TypeError|NoMatchingPattern(Key)?Error)$/;

export const toolsRuntime: Runtime = {
  inspect: inspectConstant,
  hasEncoding: (name) => findEncoding(name) !== undefined,
  hasClass: (name) => LITERAL_CLASSES.test(name),
  checksum: (bytes) => crc32(bytes.toString("latin1"), 0),
};
