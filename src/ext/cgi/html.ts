import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { ByteEscaper } from "../../encoding/escape.ts";
import { type ByteString, sizeOf, sliceOf } from "../../encoding/text.ts";
import { RString } from "../../object/string.ts";

const ENTITIES: Readonly<Record<string, string | undefined>> = {
  "'": "&#39;",
  "&": "&amp;",
  '"': "&quot;",
  "<": "&lt;",
  ">": "&gt;",
};
const html = new ByteEscaper((char) => ENTITIES[char] ?? null);

/** The String's encoding must be compatible with ASCII. */
export function escapeHtml(string: RString): RString {
  return string.withAsciiChanged(html.escape(string.bytes));
}

const CHARACTERS: Readonly<Record<string, string>> = { apos: "'", amp: "&", quot: '"', gt: ">", lt: "<" };
const ENTITY = /&(?:(apos|amp|quot|gt|lt)|#([0-9]+|[xX][0-9A-Fa-f]+));/g;

/** Undefined for a number that is not replaced in this encoding. */
function numbered(digits: string, encoding: Encoding): ByteString | undefined {
  const code = Number(`0${digits}`);
  if (encoding === UTF_8) return code < 0x10ffff ? encoding.scheme.encode(code) : undefined;
  return code < (encoding.name === "ISO-8859-1" ? 0x100 : 0x80) ? String.fromCharCode(code) : undefined;
}

/** The String's encoding must be compatible with ASCII. */
export function unescapeHtml({ bytes, encoding }: RString): RString {
  let result = "";
  let copied = 0;
  ENTITY.lastIndex = 0;
  for (let found; (found = ENTITY.exec(bytes)) !== null; copied = ENTITY.lastIndex) {
    const char = found[1] === undefined ? numbered(found[2], encoding) : CHARACTERS[found[1]];
    result += sliceOf(bytes, copied, found.index) + (char ?? found[0]);
  }
  return new RString(result + sliceOf(bytes, copied, sizeOf(bytes)), encoding);
}
