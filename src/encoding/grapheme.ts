import { charText } from "./ctype.ts";
import type { Encoding } from "./encoding.ts";
import type { ByteString } from "./text.ts";

let segmenter: Intl.Segmenter | undefined;

/** Where the grapheme cluster that starts at `offset` ends. An invalid unit is a cluster of its own. */
export function graphemeEnd(bytes: ByteString, offset: number, encoding: Encoding): number {
  const codeAt = (at: number): number => (at < bytes.length ? encoding.codePointAt(bytes, at) : -1);
  const next = offset + encoding.charLengthAt(bytes, offset);
  const [first, second] = [codeAt(offset), codeAt(next)];
  if (first === 0x0d && second === 0x0a) return next + encoding.minLength;
  // Nothing below the combining marks joins a neighbour.
  if (!encoding.unicode || first < 0 || second < 0 || (first < 0x300 && second < 0x300)) return next;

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
