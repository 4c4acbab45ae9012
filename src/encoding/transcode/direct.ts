import { type Encoding, UTF_8 } from "../encoding.ts";
import { ByteEscaper } from "../escape.ts";
import { type ByteString, bytesFromBuffer, decodeUtf8, encodeUtf8, loadScratch, scratchBuffer } from "../text.ts";
import { charsetOf, hasCharset } from "./charset.ts";

/** No UTF-8 has this byte. */
const UNDEFINED = "\xff";

const expanders = new Map<Encoding, ByteEscaper>();

function fromSingleBytes(bytes: ByteString, source: Encoding): ByteString | undefined {
  let expander = expanders.get(source);
  if (expander === undefined) {
    const expand = (byte: ByteString): ByteString | null =>
      byte < "\x80" ? null : (UTF_8.bytesOf(charsetOf(source).toUnicode(byte) ?? -1) ?? UNDEFINED);
    expanders.set(source, (expander = new ByteEscaper(expand)));
  }
  const converted = expander.escape(bytes);
  return converted.includes(UNDEFINED) ? undefined : converted;
}

function fromUtf8(bytes: ByteString, { name }: Encoding): ByteString | undefined {
  if (name !== "ISO-8859-1" && name !== "UTF-16LE") return undefined;
  const text = decodeUtf8(bytes);
  if (name === "ISO-8859-1" && /[^\0-\xff]/.test(text)) return undefined;
  const buffer = scratchBuffer(2 * text.length);
  return bytesFromBuffer(buffer, 0, buffer.write(text, name === "UTF-16LE" ? "utf16le" : "latin1"));
}

/** Converts valid bytes between the commonest encodings in one go. Undefined if it takes a Transcoder. */
export function convertDirectly(bytes: ByteString, source: Encoding, destination: Encoding): ByteString | undefined {
  if (source === UTF_8) return fromUtf8(bytes, destination);
  if (destination !== UTF_8) return undefined;
  if (source.name === "UTF-16LE") return encodeUtf8(loadScratch(bytes).toString("utf16le", 0, bytes.length));
  return source.singleByte && hasCharset(source) ? fromSingleBytes(bytes, source) : undefined;
}
