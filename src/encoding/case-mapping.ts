import { charText, splitChars } from "./ctype.ts";
import type { Encoding } from "./encoding.ts";
import { type ByteString, byteOf, bytesFromBuffer, loadScratch, sizeOf, sliceOf } from "./text.ts";
import { decodeText, encodeText } from "./transcode/charset.ts";

export type CaseMapping = "upcase" | "downcase" | "capitalize" | "swapcase" | "fold";

/** Maps bytes that are all ASCII. */
export function mapAsciiCase(bytes: ByteString, mapping: CaseMapping): ByteString {
  switch (mapping) {
    case "upcase":
      // V8 leaves compiled code for `toUpperCase`, though not for `toLowerCase`.
      return sizeOf(bytes) === 1 ? upcaseFirst(bytes) : bytes.toUpperCase();
    case "capitalize":
      return sizeOf(bytes) === 0 ? bytes : upcaseFirst(bytes) + sliceOf(bytes, 1, sizeOf(bytes)).toLowerCase();
    case "swapcase":
      return swapAsciiCase(bytes);
    default:
      return bytes.toLowerCase();
  }
}

function upcaseFirst(bytes: ByteString): ByteString {
  const code = byteOf(bytes, 0);
  return String.fromCharCode(code >= 0x61 && code <= 0x7a ? code - 0x20 : code);
}

function swapAsciiCase(bytes: ByteString): ByteString {
  const buffer = loadScratch(bytes);
  for (let i = 0; i < bytes.length; i++)
    if ((buffer[i] | 0x20) >= 0x61 && (buffer[i] | 0x20) <= 0x7a) buffer[i] ^= 0x20;
  return bytesFromBuffer(buffer, 0, bytes.length);
}

/** Maps the ASCII letters among other characters. */
export function mapAsciiLetters(bytes: ByteString, encoding: Encoding, mapping: CaseMapping): ByteString {
  return mapCharacters(bytes, encoding, mapping, (char, charMapping) => {
    const code = encoding.codePointAt(char, 0);
    return code >= 0 && code < 0x80 ? encoding.fromAscii(mapAsciiCase(String.fromCharCode(code), charMapping)) : char;
  });
}

/** Maps valid bytes by Unicode's rules, as far as the encoding has the characters. */
export function mapCase(bytes: ByteString, encoding: Encoding, mapping: CaseMapping, turkic: boolean): ByteString {
  if (encoding.unicode) return encodeText(mapText(decodeText(bytes, encoding), mapping, turkic), encoding)!;
  if (!/^(ISO-8859|Windows-125[0-47])/.test(encoding.name)) return mapAsciiLetters(bytes, encoding, mapping);
  return mapCharacters(
    bytes,
    encoding,
    mapping,
    (char, charMapping) => encodeText(mapText(charText(char, encoding), charMapping, turkic), encoding) || char,
  );
}

function mapCharacters(
  bytes: ByteString,
  encoding: Encoding,
  mapping: CaseMapping,
  map: (char: ByteString, mapping: CaseMapping) => ByteString,
): ByteString {
  return splitChars(bytes, encoding)
    .map((char, i) => map(char, mapping === "capitalize" && i > 0 ? "downcase" : mapping))
    .join("");
}

export function mapText(text: string, mapping: CaseMapping, turkic: boolean): string {
  switch (mapping) {
    case "upcase":
      return (turkic ? text.replaceAll("i", "İ") : text).toUpperCase();
    case "downcase":
      // Ruby has no rule for a sigma that ends a word.
      return (turkic ? text.replaceAll("I", "ı").replaceAll("İ", "i") : text).replaceAll("Σ", "σ").toLowerCase();
    case "capitalize": {
      const width = text.codePointAt(0)! > 0xffff ? 2 : 1;
      return titlecase(text.slice(0, width), turkic) + mapText(text.slice(width), "downcase", turkic);
    }
    case "swapcase":
      return text.replace(/\p{Cased}/gu, (char) => swapcase(char, turkic));
    case "fold":
      // The commonest small letters are folded already.
      return text.toLowerCase().replace(/(?![a-zà-ÿа-џ])\p{Cased}/gu, fold);
  }
}

function swapcase(char: string, turkic: boolean): string {
  if (/\p{Lt}/u.test(char)) return mapText(char.normalize("NFKD"), "swapcase", turkic).normalize("NFC");
  return mapText(char, char.toLowerCase() === char ? "upcase" : "downcase", turkic);
}

function fold(char: string): string {
  if (char === "ı") return char;
  if (/\p{Script=Cherokee}/u.test(char)) return char.toUpperCase();
  return mapText(char.toLowerCase().toUpperCase(), "downcase", false);
}

/** JavaScript has no title case, but it differs from upper case only in these few ways. */
function titlecase(char: string, turkic: boolean): string {
  if (char < "ß") return mapText(char, "upcase", turkic);
  const lower = char.toLowerCase();
  if ("ǆǉǌǳ".includes(lower)) return String.fromCharCode(lower.charCodeAt(0) - 1);
  if (/[\u10d0-\u10ff]/.test(lower)) return lower;
  const decomposed = char.normalize("NFD");
  if (decomposed.length > 1 && decomposed.endsWith("\u0345")) {
    const base = decomposed.slice(0, -1).toUpperCase().normalize("NFC");
    const composed = `${base}\u0345`.normalize("NFC");
    return composed.length === 1 ? composed : `${base}\u0345`;
  }
  const upper = mapText(char, "upcase", turkic);
  return upper.replace(/(\p{Lu})(.+)/u, (_, first: string, rest: string) => first + rest.toLowerCase());
}
