import { BINARY, type Encoding, US_ASCII } from "../encoding.ts";
import { type ByteString, decodeUtf8, encodeUtf8, isAscii } from "../text.ts";
import { CODE_PAGES } from "./code-pages.ts";

/** The mapping between the characters of an encoding and Unicode. Undefined means that there is no counterpart. */
export interface Charset {
  toUnicode(char: ByteString): number | undefined;
  fromUnicode(codePoint: number): ByteString | undefined;
}

const REPLACEMENT = 0xfffd;

/** Encodings that have no mapping in CRuby either. */
const UNMAPPED = /^(Emacs-Mule|EUC-TW|Windows-1258|GB1988|GB12345|macCentEuro|macThai|MacJapanese|stateless)/;

const DECODER_LABELS: readonly (readonly [RegExp, string])[] = [
  [/^(EUC-J|eucJP|CP51932)/, "euc-jp"],
  [/JIS|31J/, "shift_jis"],
  [/^(Big5|CP95[01])/, "big5"],
  [/^CP949/, "euc-kr"],
];

/** TextDecoder follows Microsoft for these characters; EUC-JP and Shift_JIS follow the JIS standard. */
const MICROSOFT_VARIANTS = "\uff5e\u2015\u2225\uff0d\uffe0\uffe1\uffe2";
const JIS_VARIANTS = "\u301c\u2014\u2016\u2212\u00a2\u00a3\u00ac";

const charsets = new Map<Encoding, Charset>();

export function hasCharset(encoding: Encoding): boolean {
  return !encoding.dummy && !UNMAPPED.test(encoding.name);
}

/** An encoding without a mapping shares only ASCII with Unicode. */
export function charsetOf(encoding: Encoding): Charset {
  let charset = charsets.get(encoding);
  if (charset === undefined) charsets.set(encoding, (charset = buildCharset(encoding)));
  return charset;
}

function buildCharset(encoding: Encoding): Charset {
  if (encoding.unicode) {
    return { toUnicode: (char) => encoding.codePointAt(char, 0), fromUnicode: (code) => encoding.bytesOf(code) };
  }
  const decode = decoderOf(encoding);
  const toUnicode = (char: ByteString): number | undefined => {
    const code = char.charCodeAt(0) < 0x80 ? char.charCodeAt(0) : decode(char);
    return code === REPLACEMENT ? undefined : code;
  };
  let inverse: Map<number | undefined, ByteString> | undefined;
  return {
    toUnicode,
    fromUnicode(code) {
      if (code < 0x80) return String.fromCharCode(code);
      // Where two characters have the same code point, the earlier one wins.
      inverse ??= new Map(Array.from(charactersOf(encoding, ""), (char) => [toUnicode(char), char] as const).reverse());
      return inverse.get(code);
    },
  };
}

function decoderOf(encoding: Encoding): (char: ByteString) => number {
  const name = encoding.name;
  if (encoding === BINARY || encoding === US_ASCII || !hasCharset(encoding)) return () => REPLACEMENT;
  const page = CODE_PAGES[name.replace(/^CP(85[25])/, "IBM$1")];
  if (page !== undefined) return (char) => page.charCodeAt(char.charCodeAt(0) - 0x80);

  const decoder = new TextDecoder(DECODER_LABELS.find(([pattern]) => pattern.test(name))?.[1] ?? name);
  const followsJis = name === "EUC-JP" || name === "Shift_JIS";
  const hasControls = name.startsWith("ISO");
  return (char) => {
    if (hasControls && char.charCodeAt(0) < 0xa0) return char.charCodeAt(0);
    // Without `stream`, Node 20 decodes Windows-1252 as if it were Latin-1.
    const text = decoder.decode(Buffer.from(char, "latin1"), { stream: true }) + decoder.decode();
    if (/[\0-\x9f\ufffd]/.test(text) || (encoding.singleByte && /\p{Co}/u.test(text))) return REPLACEMENT;
    const variant = followsJis ? MICROSOFT_VARIANTS.indexOf(text) : -1;
    return variant >= 0 ? JIS_VARIANTS.charCodeAt(variant) : text.codePointAt(0)!;
  };
}

/** The characters beyond ASCII that start with `prefix`, leaving out GB18030's million supplementary ones. */
function* charactersOf(encoding: Encoding, prefix: ByteString): Generator<ByteString> {
  if (encoding.name === "GB18030" && /^[\x90-\xff][0-9]/.test(prefix)) return;
  for (let byte = prefix === "" ? 0x80 : 0x30; byte <= 0xff; byte++) {
    const bytes = prefix + String.fromCharCode(byte);
    const length = encoding.validLengthAt(bytes, 0);
    if (length > 0) yield bytes;
    else if (length < 0) yield* charactersOf(encoding, bytes);
  }
}

/** Decodes bytes, with U+FFFD for what has no meaning in Unicode. Binary and US-ASCII bytes are read as UTF-8. */
export function decodeText(bytes: ByteString, encoding: Encoding): string {
  if (encoding.utf8 || encoding === BINARY || encoding === US_ASCII) return decodeUtf8(bytes);
  const charset = charsetOf(encoding);
  let text = "";
  for (let offset = 0; offset < bytes.length; offset += encoding.charLengthAt(bytes, offset)) {
    const length = encoding.validLengthAt(bytes, offset);
    const code = length > 0 ? charset.toUnicode(bytes.substr(offset, length)) : undefined;
    text += String.fromCodePoint(code ?? REPLACEMENT);
  }
  return text;
}

/** Undefined if the encoding lacks one of the characters. */
export function encodeText(text: string, encoding: Encoding): ByteString | undefined {
  if (encoding.utf8) return encodeUtf8(text);
  if (encoding.asciiCompatible && isAscii(text)) return text;
  const chars = Array.from(text, (char) => charsetOf(encoding).fromUnicode(char.codePointAt(0)!));
  return chars.includes(undefined) ? undefined : chars.join("");
}
