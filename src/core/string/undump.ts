import { findEncoding, UTF_8 } from "../../encoding/encoding.ts";
import { NAMED_ESCAPES } from "../../encoding/escape.ts";
import { utf8 } from "../../encoding/scheme.ts";
import type { ByteString } from "../../encoding/text.ts";
import { runtimeError } from "../../object/errors.ts";
import { RString } from "../../object/string.ts";
import { checkAsciiCompatible } from "./characters.ts";

const INVALID_FORMAT = `invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form`;
const TOKEN = /[^"\\]+|"|\\(?:u\{[^}]*\}?|u.{0,4}|x.{0,2}|.?)/gs;

function unescapeCodePoint(digits: string): ByteString {
  if (!/^[0-9a-f]{1,6}$/i.test(digits)) throw runtimeError("invalid Unicode escape");
  const code = parseInt(digits, 16);
  if (code > 0x10ffff) throw runtimeError("invalid Unicode codepoint (too large)");
  if (code >> 11 === 0x1b) throw runtimeError("invalid Unicode codepoint");
  return utf8.encode(code)!;
}

function unescapeUnicode(escape: string): ByteString {
  if (escape[2] !== "{") return unescapeCodePoint(escape.length === 6 ? escape.slice(2) : "");
  const bytes = (escape.slice(3).match(/[^\s}]+/g) ?? []).map(unescapeCodePoint).join("");
  if (!escape.endsWith("}")) throw runtimeError("unterminated Unicode escape");
  return bytes;
}

function unescapeNamed(escape: string): ByteString {
  if (escape.length === 1) throw runtimeError("invalid escape");
  return escape === "\\#"
    ? "#"
    : (Object.keys(NAMED_ESCAPES).find((char) => NAMED_ESCAPES[char] === escape[1]) ?? escape);
}

/** `String#undump`. */
export function undump(dumped: RString): RString {
  checkAsciiCompatible(dumped);
  if (!dumped.isAscii) throw runtimeError("non-ASCII character detected");
  const source = dumped.bytes;
  if (source.includes("\0")) throw runtimeError("string contains null byte");
  if (source.length < 2 || source[0] !== '"') throw runtimeError(INVALID_FORMAT);

  let bytes = "";
  let hasUnicode = false;
  let hasHighBytes = false;
  for (const { 0: token, index } of source.slice(1).matchAll(TOKEN)) {
    if (token === '"') {
      const suffix = source.slice(index + 2);
      if (suffix === "") return new RString(bytes, hasUnicode ? UTF_8 : dumped.encoding);
      if (hasUnicode) throw runtimeError("dumped string contained Unicode escape but used force_encoding");
      const name = /^(?:\.dup)?\.force_encoding\("([^"]*)"\)$/.exec(suffix)?.[1];
      if (name === undefined) throw runtimeError(INVALID_FORMAT);
      const encoding = findEncoding(name);
      if (encoding === undefined) throw runtimeError("dumped string has unknown encoding name");
      return new RString(bytes, encoding);
    }
    if (token.startsWith("\\u")) {
      bytes += unescapeUnicode(token);
      hasUnicode = true;
    } else if (token.startsWith("\\x")) {
      if (!/^\\x[0-9a-f]{2}$/i.test(token)) throw runtimeError("invalid hex escape");
      const byte = parseInt(token.slice(2), 16);
      bytes += String.fromCharCode(byte);
      hasHighBytes ||= byte >= 0x80;
    } else {
      bytes += token[0] === "\\" ? unescapeNamed(token) : token;
    }
    if (hasUnicode && hasHighBytes) throw runtimeError("hex escape and Unicode escape are mixed");
  }
  throw runtimeError("unterminated dumped string");
}
