import { US_ASCII, UTF_8 } from "../encoding/encoding.ts";
import { gather, sizeOf } from "../encoding/text.ts";
import { Limit, Traits } from "./string-traits.ts";
import { RString, newString, utf8String } from "./string.ts";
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

/** `Array#join` for Strings that are all ASCII or UTF-8, of which the first is in UTF-8. Undefined for any others. */
export function joinUtf8(parts: readonly Value[], separator: RString | null): RString | undefined {
  const first = parts[0];
  const between = separator === null ? 0 : separator.utf8Surplus;
  if (!(first instanceof RString) || (first.traits & Traits.Encoding) !== Traits.Utf8) return undefined;
  if (between < 0 || parts.length > MOST_PIECES) return undefined;
  const mark = separator === null ? "" : separator.bytes;
  let bytes = first.bytes;
  let surplus = first.utf8Surplus;
  if (surplus < 0) return undefined;
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index];
    if (!(part instanceof RString) || sizeOf(bytes) > Limit.Safe) return undefined;
    const added = part.utf8Surplus;
    if (added < 0) return undefined;
    bytes = bytes + mark + part.bytes;
    surplus += between + added;
  }
  return utf8String(gather(bytes), surplus);
}
