import { type Encoding, findEncoding, UTF_8 } from "../encoding.ts";
import { type InvalidSequence, invalidSequenceAt } from "../invalid.ts";
import { type ByteString, decodeUtf8, encodeUtf8 } from "../text.ts";
import { charsetOf, hasCharset } from "./charset.ts";

/** One stage of a conversion. It takes a character at a time and may keep state between them. */
export interface Step {
  readonly source: Encoding;
  readonly destination: Encoding;
  /** The length of the next unit of input, or what is wrong with it. */
  read(bytes: ByteString, offset: number): number | InvalidSequence;
  /** Undefined if the destination has no such character. */
  convert(char: ByteString): ByteString | undefined;
  /** What has to end the output. */
  finish(): ByteString;
}

function readCharacter(encoding: Encoding, bytes: ByteString, offset: number): number | InvalidSequence {
  const length = encoding.validLengthAt(bytes, offset);
  return length > 0 ? length : invalidSequenceAt(bytes, offset, encoding);
}

function step(source: Encoding, destination: Encoding, convert: Step["convert"], rest: Partial<Step> = {}): Step {
  const read: Step["read"] = (bytes, offset) => readCharacter(source, bytes, offset);
  return { source, destination, read, convert, finish: () => "", ...rest };
}

function recode(char: ByteString, source: Encoding, destination: Encoding): ByteString | undefined {
  const code = charsetOf(source).toUnicode(char);
  return code === undefined ? undefined : charsetOf(destination).fromUnicode(code);
}

/** Reads UTF-16 or UTF-32 in the byte order that its first character announces. */
function fromMarked(source: Encoding): Step {
  const orders = [findEncoding(`${source.name}BE`)!, findEncoding(`${source.name}LE`)!];
  let order: Encoding | undefined;
  const orderOf = (bytes: ByteString, offset: number): Encoding | undefined =>
    orders.find((candidate) => bytes.startsWith(candidate.bytesOf(0xfeff)!, offset));
  const convert = (char: ByteString): ByteString | undefined => {
    if (order !== undefined) return recode(char, order, UTF_8);
    order = orderOf(char, 0);
    return "";
  };
  return step(source, UTF_8, convert, {
    read(bytes, offset) {
      const known = order ?? orderOf(bytes, offset);
      if (known !== undefined) return readCharacter(known, bytes, offset);
      const length = Math.min(orders[0].minLength, bytes.length - offset);
      return { length, lookahead: 0, incomplete: length < orders[0].minLength };
    },
  });
}

function toMarked(destination: Encoding): Step {
  const order = findEncoding(`${destination.name}BE`)!;
  let mark = order.bytesOf(0xfeff)!;
  return step(UTF_8, destination, (char) => {
    const bytes = mark + recode(char, UTF_8, order)!;
    mark = "";
    return bytes;
  });
}

const TO_ASCII = "\x1b(B";
const TO_KANJI = "\x1b$B";
const JIS_UNIT = /\x1b(?:\([BJ]|\$[@B])|[^\x0e\x0f\x1b\x80-\xff]/y;
const JIS_KANJI_UNIT = /\x1b(?:\([BJ]|\$[@B])|[!-~]{2}/y;

function flipHighBits(bytes: ByteString): ByteString {
  return String.fromCharCode(bytes.charCodeAt(0) ^ 0x80, bytes.charCodeAt(1) ^ 0x80);
}

/** ISO-2022-JP's kanji are EUC-JP's with the high bits clear. Its stateless form puts `prefix` before each. */
function fromShifted(source: Encoding, destination: Encoding, prefix: ByteString): Step {
  let inKanji = false;
  const convert = (char: ByteString): ByteString => {
    if (char[0] !== "\x1b") return inKanji ? prefix + flipHighBits(char) : char;
    inKanji = char[1] === "$";
    return "";
  };
  return step(source, destination, convert, {
    read(bytes, offset) {
      const unit = inKanji ? JIS_KANJI_UNIT : JIS_UNIT;
      unit.lastIndex = offset;
      if (unit.test(bytes)) return unit.lastIndex - offset;
      const incomplete = /^(\x1b[($]?|[!-~])$/.test(bytes.substr(offset, 3));
      return { length: incomplete ? bytes.length - offset : 1, lookahead: 0, incomplete };
    },
  });
}

function toShifted(source: Encoding, destination: Encoding): Step {
  let mode = TO_ASCII;
  const shift = (next: ByteString): ByteString => (mode === next ? "" : (mode = next));
  const convert = (char: ByteString): ByteString | undefined => {
    if (char.length === 1) return shift(TO_ASCII) + char;
    return /^[\x8e\x8f]/.test(char) ? undefined : shift(TO_KANJI) + flipHighBits(char.slice(-2));
  };
  return step(source, destination, convert, { finish: () => shift(TO_ASCII) });
}

/** UTF8-MAC is decomposed, except for symbols and the CJK compatibility ideographs. */
function normalizing(source: Encoding, destination: Encoding): Step {
  const normalize = (text: string): ByteString =>
    encodeUtf8(
      text.replace(/[^\u2000-\u2fff\uf900-\ufaff]+/g, (run) => run.normalize(destination === UTF_8 ? "NFC" : "NFD")),
    );
  let held = "";
  const release = (next: string): ByteString => {
    const bytes = normalize(held);
    held = next;
    return bytes;
  };
  const convert = (char: ByteString): ByteString => {
    const text = decodeUtf8(char);
    if (!/\p{M}/u.test(text)) return release(text);
    held += text;
    return "";
  };
  return step(source, destination, convert, { finish: () => release("") });
}

const STATELESS_JIS = "stateless-ISO-2022-JP";

/** The encodings that reach UTF-8 only by way of another. */
const RELAYS: Readonly<Record<string, string | undefined>> = {
  "ISO-2022-JP": STATELESS_JIS,
  [STATELESS_JIS]: "EUC-JP",
  CP50220: "CP51932",
  CP50221: "CP51932",
  "UTF-16": "UTF-8",
  "UTF-32": "UTF-8",
};

const DIRECT_PAIRS = ["EUC-JP Shift_JIS", "eucJP-ms Windows-31J"];

function routeToUtf8(encoding: Encoding): Encoding[] | undefined {
  if (encoding === UTF_8) return [UTF_8];
  const relay = RELAYS[encoding.name];
  if (relay !== undefined) return [encoding, ...routeToUtf8(findEncoding(relay)!)!];
  return hasCharset(encoding) ? [encoding, UTF_8] : undefined;
}

/** The encodings that a conversion passes through, ends included; undefined if there is no conversion. */
export function conversionPath(source: Encoding, destination: Encoding): Encoding[] | undefined {
  const up = routeToUtf8(source);
  const down = routeToUtf8(destination);
  if (up === undefined || down === undefined || source === destination) return undefined;
  while (up.length > 1 && up.at(-2) === down.at(-2)) {
    up.pop();
    down.pop();
  }
  const direct = DIRECT_PAIRS.includes([up.at(-2)?.name ?? "", down.at(-2)?.name ?? ""].sort(byLetters).join(" "));
  return [...up.slice(0, -1), ...down.reverse().slice(direct ? 1 : 0)];
}

function byLetters(left: string, right: string): number {
  return left.toLowerCase() < right.toLowerCase() ? -1 : 1;
}

/** The ASCII-compatible encoding that an incompatible one converts to in a single step. */
export function asciiCompatibleCounterpart(encoding: Encoding): Encoding | undefined {
  return encoding.asciiCompatible ? undefined : routeToUtf8(encoding)?.[1];
}

export function stepBetween(source: Encoding, destination: Encoding): Step {
  if (source.dummy) {
    if (destination === UTF_8) return fromMarked(source);
    return fromShifted(source, destination, destination.name === STATELESS_JIS ? "\x92" : "");
  }
  if (destination.dummy) return source === UTF_8 ? toMarked(destination) : toShifted(source, destination);
  if (source.name === STATELESS_JIS) return step(source, destination, (char) => char.slice(-2));
  if (destination.name === STATELESS_JIS) {
    return step(source, destination, (char) => (char < "\x80" ? char : char < "\xa1" ? undefined : `\x92${char}`));
  }
  if (source.name === "UTF8-MAC" || destination.name === "UTF8-MAC") return normalizing(source, destination);
  return step(source, destination, (char) => recode(char, source, destination));
}
