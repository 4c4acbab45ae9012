import { US_ASCII, UTF_8 } from "../encoding/encoding.ts";
import { type ByteString, bytesFromBuffer, copyBytes, gather, scratchBuffer, sizeOf } from "../encoding/text.ts";
import { Limit } from "./string-traits.ts";
import { RString, asciiBytes, newString, utf8String } from "./string.ts";
import type { Value } from "./value.ts";

/** Joins the parts of an interpolation. As in CRuby, a US-ASCII start takes on the encoding of what follows. */
export function concatStrings(parts: readonly RString[]): RString {
  if (parts.length === 0) return newString("");
  // The first part that is not US-ASCII gives the result its encoding.
  let leader = 0;
  while (leader < parts.length - 1 && parts[leader].encoding === US_ASCII) leader++;
  if (parts[leader].encoding !== UTF_8) return concatMixed(parts);
  let bytes = "";
  let surplus = 0;
  for (let i = 0; i < parts.length; i++) {
    const added = parts[i].utf8Surplus;
    if (added < 0) return concatMixed(parts);
    bytes += parts[i].bytes;
    surplus += added;
  }
  return utf8String(bytes, surplus);
}

function concatMixed(parts: readonly RString[]): RString {
  const result = parts[0].copy();
  for (let i = 1; i < parts.length; i++) {
    result.append(parts[i]);
    if (result.encoding === US_ASCII) result.encoding = parts[i].encoding;
  }
  return result;
}

/** V8 spends 32 bytes on each piece until they are copied together, so a longer list is joined in runs. */
const MOST_PIECES = 2000;
/** More than this many pieces go through a buffer if they are short on average. */
const MANY_PIECES = 16;
const LONGEST_BUFFERED = 10;

/** `Array#join` for Strings that are all ASCII or UTF-8. Undefined for any others. */
export function joinUtf8(parts: readonly Value[], separator: RString | null): RString | undefined {
  const first = parts[0];
  const between = separator === null ? 0 : separator.utf8Surplus;
  if (!(first instanceof RString) || between < 0) return undefined;
  let surplus = between * (parts.length - 1);
  let size = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    const added = part instanceof RString ? part.utf8Surplus : -1;
    if (added < 0) return undefined;
    surplus += added;
    size += (part as RString).byteLength;
  }
  const mark = separator === null ? "" : separator.bytes;
  size += sizeOf(mark) * (parts.length - 1);
  if (size > Limit.Safe) return undefined;
  const isBuffered = parts.length > MANY_PIECES && size <= LONGEST_BUFFERED * parts.length;
  if (!isBuffered && parts.length > MOST_PIECES) return undefined;
  const bytes = isBuffered ? copyTogether(parts as RString[], mark, size) : linkTogether(parts as RString[], mark);
  return surplus > 0 ? utf8String(bytes, surplus) : asciiBytes(bytes, first.encoding);
}

function linkTogether(parts: readonly RString[], mark: ByteString): ByteString {
  let bytes = parts[0].bytes;
  for (let index = 1; index < parts.length; index++) bytes = bytes + mark + parts[index].bytes;
  return gather(bytes);
}

function copyTogether(parts: readonly RString[], mark: ByteString, size: number): ByteString {
  const buffer = scratchBuffer(size);
  for (let index = 0, at = 0; index < parts.length; index++) {
    if (index > 0) {
      copyBytes(mark, buffer, at);
      at += sizeOf(mark);
    }
    const { bytes } = parts[index];
    copyBytes(bytes, buffer, at);
    at += sizeOf(bytes);
  }
  return bytesFromBuffer(buffer, 0, size);
}
