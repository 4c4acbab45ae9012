import { charText } from "./ctype.ts";
import type { Encoding } from "./encoding.ts";
import type { ByteString } from "./text.ts";

let segmenter: Intl.Segmenter | undefined;

/** What comes before the combining marks, Greek and Cyrillic letters, kana and ideographs never join each other. */
function standsAlone(code: number): boolean {
  if (code < 0x3041) return code < 0x300 || (code >= 0x370 && code <= 0x482);
  return code <= 0x3096 || (code >= 0x30a1 && code <= 0x30fa) || (code >= 0x4e00 && code <= 0x9fff);
}

/** Where the grapheme cluster that starts at `offset` ends. An invalid unit is a cluster of its own. */
export function graphemeEnd(bytes: ByteString, offset: number, encoding: Encoding): number {
  const codeAt = (at: number): number => (at < bytes.length ? encoding.codePointAt(bytes, at) : -1);
  const next = offset + encoding.charLengthAt(bytes, offset);
  const [first, second] = [codeAt(offset), codeAt(next)];
  if (first === 0x0d && second === 0x0a) return next + encoding.minLength;
  if (!encoding.unicode || first < 0 || second < 0 || (standsAlone(first) && standsAlone(second))) return next;

  segmenter ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  let [text, end] = ["", offset];
  const endAtLength = new Map<number, number>();
  for (let wanted = 4; ; wanted *= 4) {
    while (text.length < wanted && codeAt(end) >= 0) {
      text += charText(bytes.slice(end, (end += encoding.charLengthAt(bytes, end))), encoding);
      endAtLength.set(text.length, end);
    }
    const { length } = segmenter.segment(text).containing(0)!.segment;
    if (length < text.length || codeAt(end) < 0) return endAtLength.get(length)!;
  }
}
