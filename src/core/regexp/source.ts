import { isSpace, splitChars } from "../../encoding/ctype.ts";
import { type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import { escapeCodePoint, ByteEscaper } from "../../encoding/escape.ts";
import type { ByteString } from "../../encoding/text.ts";
import type { RRegexp } from "../../object/regexp.ts";
import { RString } from "../../object/string.ts";
import { compilePattern } from "../../regexp/pattern.ts";
import { EXTENDED, IGNORECASE, MULTILINE, NOENCODING, PatternError } from "../../regexp/tree.ts";

export const OPTION_LETTERS: Readonly<Record<string, number>> = { m: MULTILINE, i: IGNORECASE, x: EXTENDED };

const QUOTED_CONTROLS: Readonly<Record<string, string>> = { "\t": "t", "\n": "n", "\r": "r", "\f": "f", "\v": "v" };
const SPECIAL = /[[\]{}()|\-*.\\?+^$# \t\n\r\f\v]/;
const quoter = new ByteEscaper((char) => (SPECIAL.test(char) ? `\\${QUOTED_CONTROLS[char] ?? char}` : null));

function lettersOf(options: number): string {
  return Object.keys(OPTION_LETTERS)
    .filter((letter) => (options & OPTION_LETTERS[letter]) !== 0)
    .join("");
}

function optionsOf(letters: string): number {
  return Array.from(letters).reduce((options, letter) => options | OPTION_LETTERS[letter], 0);
}

/** The source as it is written between slashes, as bytes in `target`. */
function escapeSource(source: ByteString, encoding: Encoding, target: Encoding): ByteString {
  if (encoding.asciiCompatible && !/[^ -.0-~]/.test(source)) return source;
  let afterBackslash = false;
  const escapeChar = (char: ByteString): ByteString => {
    const code = encoding.codePointAt(char, 0);
    const isEscaped = afterBackslash;
    afterBackslash = code === 0x5c && !isEscaped;
    if (code < 0) return target.fromAscii(escapeCodePoint(char.charCodeAt(0), false));
    if (code >= 0x80) return encoding === target ? char : escapeCodePoint(code, encoding.unicode);
    const plain = isEscaped || isSpace(code) || (code > 0x20 && code < 0x7f);
    const text = plain ? String.fromCharCode(code) : escapeCodePoint(code, false);
    return target.fromAscii(text === "/" && !isEscaped ? "\\/" : text);
  };
  return splitChars(source, encoding).map(escapeChar).join("");
}

/** `Regexp#inspect`, in the source's encoding if that is compatible with ASCII and otherwise in ASCII. */
export function describeSource(source: ByteString, encoding: Encoding, options: number): ByteString {
  const escaped = escapeSource(source, encoding, encoding.asciiCompatible ? encoding : US_ASCII);
  return `/${escaped}/${lettersOf(options)}${(options & NOENCODING) === 0 ? "" : "n"}`;
}

/** `Regexp#to_s`. Options at the very start of the source merge into the group's own. */
export function embeddedSource(regexp: RRegexp): RString {
  const { encoding } = regexp;
  regexp.checkInitialized();
  let { source, options } = regexp;
  for (let group; (group = /^\(\?([mix]*)(?:-([mix]*))?([:)])/.exec(source)) !== null;) {
    options = (options | optionsOf(group[1])) & ~optionsOf(group[2] ?? "");
    source = source.slice(group[0].length);
    if (group[3] === ")") continue;
    if (source.endsWith(")") && isPattern(source.slice(0, -1), encoding, options)) source = source.slice(0, -1);
    else ({ source, options } = regexp);
    break;
  }
  const off = lettersOf(~options);
  const opening = encoding.fromAscii(`(?${lettersOf(options)}${off === "" ? "" : "-"}${off}:`);
  return new RString(opening + escapeSource(source, encoding, encoding) + encoding.fromAscii(")"), encoding);
}

function isPattern(source: ByteString, encoding: Encoding, options: number): boolean {
  try {
    compilePattern(source, encoding, options);
    return true;
  } catch (thrown) {
    if (thrown instanceof PatternError) return false;
    throw thrown;
  }
}

/** `Regexp.quote` */
export function quote(string: RString): RString {
  const { bytes, encoding } = string;
  if (string.isSingleByte || encoding.utf8)
    return new RString(quoter.escape(bytes), string.isAscii ? US_ASCII : encoding);
  const quoted = splitChars(bytes, encoding).map((char) => {
    const code = encoding.codePointAt(char, 0);
    return code >= 0 && code < 0x80 ? encoding.fromAscii(quoter.escape(String.fromCharCode(code))) : char;
  });
  return new RString(quoted.join(""), encoding);
}
