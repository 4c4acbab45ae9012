import { type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import { inspectBytes } from "../../encoding/escape.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import { defaultEncodings } from "../encoding/encoding-object.ts";

/** The encoding of what `inspect` methods give. */
export function inspectEncoding(): Encoding {
  const { internal, external } = defaultEncodings();
  const encoding = internal ?? external;
  return encoding.asciiCompatible ? encoding : US_ASCII;
}

export function inspectString(string: RString): RString {
  const encoding = inspectEncoding();
  const bytes = inspectBytes(string.bytes, string.encoding, encoding, string.isUtf8 && !string.isAscii);
  return string.isAscii ? asciiBytes(bytes, encoding) : new RString(bytes, encoding);
}
