import type { ByteString } from "../../encoding/text.ts";
import { argumentError, rubyError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { checkSend, inspect, toStr } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { defaultEncodings } from "../encoding/encoding-object.ts";

function isPlainPath(value: Value): value is RString {
  return value instanceof RString && value.encoding.asciiCompatible && !value.bytes.includes("\0");
}

/** `to_path`, then `to_str`. */
export function* toPath(value: Value): Task<RString> {
  const converted = value instanceof RString ? value : yield* checkSend(value, "to_path");
  const path = yield* toStr(converted === undefined ? value : converted);
  if (!path.encoding.asciiCompatible) {
    const shown = (yield* inspect(path)).text;
    throw rubyError("Encoding::CompatibilityError", `incompatible character encoding: ${path.encoding.name}: ${shown}`);
  }
  if (path.bytes.includes("\0")) throw argumentError("path name contains null byte");
  return path;
}

export const pathParam = param.converted((given) => (isPlainPath(given) ? given : undefined), toPath);

/** A String for bytes that came from the system, such as a file's name. */
export function systemString(bytes: ByteString): RString {
  return new RString(bytes, defaultEncodings().external);
}
