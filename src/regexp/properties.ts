import { charText } from "../encoding/ctype.ts";
import { type CharSet, rangeSet } from "./char-set.ts";

const GRAPH = "[^\\p{White_Space}\\p{Cc}\\p{Cn}\\p{Cs}]";

/** Each POSIX class: the bounds of its ASCII ranges, and its Unicode definition if it reaches further. */
const POSIX_CLASSES: Readonly<Record<string, readonly [ascii: string, unicode?: string]>> = {
  alnum: ["09AZaz", "[\\p{Alphabetic}\\p{Nd}]"],
  alpha: ["AZaz", "\\p{Alphabetic}"],
  ascii: ["\0\x7f"],
  blank: ["\t\t  ", "\\p{Zs}"],
  cntrl: ["\0\x1f\x7f\x7f", "\\p{Cc}"],
  digit: ["09", "\\p{Nd}"],
  graph: ["!~", GRAPH],
  lower: ["az", "\\p{Lowercase}"],
  print: [" ~", `${GRAPH}|\\p{Z}|\\x85`],
  punct: ["!/:@[`{~", "\\p{P}"],
  space: ["\t\r  ", "\\p{White_Space}"],
  upper: ["AZ", "\\p{Uppercase}"],
  word: ["09AZ__az", "[\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}]"],
  xdigit: ["09AFaf"],
};

const known = new Map<string, CharSet>();

/** V8 holds the Unicode tables. It is not asked until a character is met that `ascii` cannot answer for. */
function unicodeSet(definition: string, ascii?: CharSet): CharSet {
  let test: RegExp | undefined;
  return {
    has: (code, encoding) =>
      code < 0x80 && ascii !== undefined
        ? ascii.has(code, encoding)
        : (test ??= new RegExp(definition, "u")).test(charText(encoding.bytesOf(code) ?? "", encoding)),
    beyondAscii: () => "some",
  };
}

export function posixClass(name: string, asciiOnly: boolean): CharSet | undefined {
  if (!Object.hasOwn(POSIX_CLASSES, name)) return undefined;
  const key = (asciiOnly ? "ascii:" : "posix:") + name;
  let set = known.get(key);
  if (set === undefined) {
    const [bounds, definition] = POSIX_CLASSES[name];
    const ascii = rangeSet(Array.from(bounds, (char) => char.charCodeAt(0)));
    known.set(key, (set = asciiOnly || definition === undefined ? ascii : unicodeSet(definition, ascii)));
  }
  return set;
}

/** The set that `\p{name}` stands for. */
export function propertyClass(name: string): CharSet | undefined {
  const plain = name.replace(/[ _-]/g, "").toLowerCase();
  if (!/^[a-z]+$/.test(plain)) return undefined;
  // Unlike [[:punct:]], \p{Punct} leaves out the nine ASCII symbols.
  const posix = plain === "punct" ? undefined : posixClass(plain === "xposixpunct" ? "punct" : plain, false);
  if (posix !== undefined || known.has(plain)) return posix ?? known.get(plain);
  const definition = spellings(name)
    .flatMap((spelling) => [`\\p{${spelling}}`, `\\p{Script=${spelling}}`])
    .find(isKnownToV8);
  if (definition !== undefined) known.set(plain, unicodeSet(definition));
  return known.get(plain);
}

/** Onigmo ignores case and separators in a name, while V8 wants Unicode's exact spelling. */
function spellings(name: string): string[] {
  const words = name.split(/[ _-]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const title = (word: string): string =>
    /^(ascii|x?ids?)$/.test(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
  const plain = words.join("");
  const splits = Array.from(plain, (_, at) => `${title(plain.slice(0, at))}_${title(plain.slice(at))}`);
  return [name.replace(/[ -]/g, "_"), words.map(title).join("_"), title(plain), plain, plain.toUpperCase(), ...splits];
}

function isKnownToV8(definition: string): boolean {
  try {
    return new RegExp(definition, "u").unicode;
  } catch {
    return false;
  }
}
