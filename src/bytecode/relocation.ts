import { encodeUtf8 } from "../encoding/text.ts";

// The standard library is compiled when rutile is built, before anyone knows where it will be installed.

/** The path that such code is compiled under. It is not ASCII, so `__FILE__`'s bytes differ from its text. */
export const UNPLACED = "%unplacedé";

/** Puts the real path into a compiled program's JSON. */
export function relocate(json: string, path: string): string {
  if (!json.includes("%unplaced")) return json;
  const replace = (text: string, from: string, to: string): string =>
    text.replaceAll(JSON.stringify(from), () => JSON.stringify(to));
  return replace(replace(json, encodeUtf8(UNPLACED), encodeUtf8(path)), UNPLACED, path);
}
