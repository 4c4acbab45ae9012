import { isUtf8 } from "node:buffer";
import { expect, test } from "vitest";
import { CharIndex, skipChars } from "../../src/encoding/char-index.ts";
import { splitChars } from "../../src/encoding/ctype.ts";
import { allEncodings, findEncoding, UTF_8 } from "../../src/encoding/encoding.ts";
import { splitAtErrors } from "../../src/encoding/invalid.ts";
import { encodeUtf8 } from "../../src/encoding/text.ts";
import { conversionPath } from "../../src/encoding/transcode/steps.ts";
import { Transcoder } from "../../src/encoding/transcode/transcoder.ts";

/** Every string of up to four bytes drawn from the values where the encodings' rules change. */
function edgeCases(): string[] {
  const bytes = Array.from("\x00\x41\x80\x8f\x90\xa0\xbf\xc2\xd8\xdc\xe0\xed\xf0\xf4");
  let level = [""];
  return [1, 2, 3, 4].flatMap(() => (level = level.flatMap((prefix) => bytes.map((byte) => prefix + byte))));
}

test("UTF-8 validity and error boundaries agree with Node's decoder", () => {
  const disagreements = edgeCases().filter((bytes) => {
    const buffer = Buffer.from(bytes, "latin1");
    const repaired = splitAtErrors(bytes, UTF_8).map((piece, i) => (i % 2 === 0 ? piece : "\xef\xbf\xbd"));
    return UTF_8.isValid(bytes) !== isUtf8(buffer) || repaired.join("") !== encodeUtf8(buffer.toString());
  });
  expect(disagreements).toEqual([]);
});

test.each(["UTF-8", "UTF-16BE", "Shift_JIS", "EUC-JP"])("%s finds the same boundaries in both directions", (name) => {
  const encoding = findEncoding(name)!;
  const disagreements = edgeCases().filter((bytes) => {
    const lastStart = bytes.length - splitChars(bytes, encoding).at(-1)!.length;
    return encoding.charStart(bytes, bytes.length - 1) !== lastStart;
  });
  expect(disagreements).toEqual([]);
});

test("every encoding is found by each of its names in any case", () => {
  for (const encoding of allEncodings()) {
    for (const name of [encoding.name, ...encoding.aliases]) expect(findEncoding(name.toLowerCase())).toBe(encoding);
  }
});

test("a character index built in pieces agrees with a scan", () => {
  const piece = `${encodeUtf8("aé日😀")}\xff`;
  const bytes = piece.repeat(20);
  const source = {
    byteSlice: (start: number, end: number): string => bytes.slice(start, end),
    skipChars: (offset: number, count: number): number => skipChars(bytes, UTF_8, offset, count),
  };
  const index = new CharIndex();
  for (let i = 0; i < 20; i++) index.extend(piece, UTF_8, false);
  for (let position = 0; position <= 100; position++) {
    const offset = skipChars(bytes, UTF_8, 0, position);
    expect([index.offsetOf(position, source), index.indexAt(offset, UTF_8, source)]).toEqual([offset, position]);
  }
});

test.each(["UTF-16", "UTF-32LE", "EUC-JP", "ISO-2022-JP", "UTF8-MAC"])(
  "%s survives a round trip byte by byte",
  (name) => {
    const convert = (bytes: string, from: string, to: string): string => {
      const transcoder = new Transcoder(conversionPath(findEncoding(from)!, findEncoding(to)!)!, {});
      for (const byte of bytes) {
        transcoder.write(byte);
        expect(transcoder.run(true)).toBeUndefined();
      }
      expect(transcoder.run(false)).toBeUndefined();
      return transcoder.output;
    };
    const text = encodeUtf8("aがb日本");
    expect(convert(convert(text, "UTF-8", name), name, "UTF-8")).toBe(text);
  },
);
