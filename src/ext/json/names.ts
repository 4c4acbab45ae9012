import { symbolString } from "../../core/string/symbol-string.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { perVM } from "../../vm/state.ts";

const MAX_NAMES = 2000;
/** What no option changes: short, and printable ASCII other than a quote, a backslash or a slash. */
const PLAIN = /^[ !#-.0-[\]-~]{0,64}$/;

/** A key that cannot change, ready to be copied with its quotes. */
export class Name {
  readonly key: Value;
  readonly byteCount: number;
  readonly words: number[] = [];
  /** The key written after this one last time. Documents repeat their keys in the same order. */
  next: Name | null = null;

  constructor(key: Value, text: string) {
    this.key = key;
    this.byteCount = text.length;
    for (let at = 0; at < text.length; at++) this.words[at >> 2] |= text.charCodeAt(at) << (8 * (at & 3));
  }
}

const known = perVM(() => new Map<Value, Name>());

/** Null for a key that needs more than copying. */
export function nameFor(key: Value): Name | null {
  const names = known();
  let name = names.get(key);
  if (name !== undefined) return name;
  const isFixed = key instanceof RString && key.frozen && key.klass === classes.String;
  const text = isFixed ? key : key instanceof RSymbol ? symbolString(key) : null;
  if (text === null || !text.isAscii || !PLAIN.test(text.bytes)) return null;
  if (names.size >= MAX_NAMES) names.clear();
  names.set(key, (name = new Name(key, `"${text.bytes}"`)));
  return name;
}
