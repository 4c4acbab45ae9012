import { symbolString } from "../../core/string/symbol-string.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { perVM } from "../../vm/state.ts";
import { wordsOf } from "./words.ts";

const MAX_NAMES = 2000;
/** Once there are that many, this many other keys are written the long way before the names are forgotten. */
const PATIENCE = 50_000;
/** What no option changes: short, and printable ASCII other than a quote, a backslash or a slash. */
const PLAIN = /^[ !#-.0-[\]-~]{0,64}$/;

export const enum KeyKind {
  String = 1,
  Symbol = 2,
  Other = 4,
}

/** A key that cannot change, ready to be copied with its quotes and its colon. */
export class Name {
  readonly key: Value;
  readonly kind: KeyKind;
  readonly byteCount: number;
  readonly words: readonly number[];
  /** The key written after this one last time. Documents repeat their keys in the same order. */
  next: Name | null = null;

  constructor(key: Value, text: string) {
    this.key = key;
    this.kind = key instanceof RSymbol ? KeyKind.Symbol : KeyKind.String;
    this.byteCount = text.length;
    this.words = wordsOf(text);
  }
}

const known = perVM(() => ({ names: new Map<Value, Name>(), refusals: 0 }));

/** Null for a key that needs more than copying. */
export function nameFor(key: Value): Name | null {
  const table = known();
  const { names } = table;
  let name = names.get(key);
  if (name !== undefined) return name;
  if (names.size >= MAX_NAMES) {
    if (key instanceof RString && ++table.refusals < PATIENCE) return null;
    names.clear();
    table.refusals = 0;
  }
  const isFixed = key instanceof RString && key.frozen && key.klass === classes.String;
  const text = isFixed ? key : key instanceof RSymbol ? symbolString(key) : null;
  if (text === null || !text.isAscii || !PLAIN.test(text.bytes)) return null;
  names.set(key, (name = new Name(key, `"${text.bytes}":`)));
  return name;
}
