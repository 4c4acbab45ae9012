import type { ByteString } from "../../encoding/text.ts";
import { RBasic } from "../../object/basic.ts";
import { RString } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { checkType, countFrom, forEachOption } from "./library.ts";

/** `JSON::State`. The settings have their Ruby names, so that options and accessors can be matched to them. */
export class RState extends RBasic {
  indent: ByteString = "";
  space: ByteString = "";
  space_before: ByteString = "";
  object_nl: ByteString = "";
  array_nl: ByteString = "";
  /** Zero for no limit. */
  max_nesting: number = 100;
  depth: number = 0;
  buffer_initial_length: number = 1024;
  allow_nan: boolean = false;
  ascii_only: boolean = false;
  script_safe: boolean = false;
  strict: boolean = false;
  /** Null when duplicates are let through with a warning. */
  allow_duplicate_key: boolean | null = null;
  as_json: Value = false;

  copyFrom(other: RState): this {
    for (const name of [...TEXTS, ...COUNTS, ...SWITCHES, "allow_duplicate_key", "as_json"] as const) {
      Object.assign(this, { [name]: other[name] });
    }
    return this;
  }

  /** A name that is no setting is ignored. */
  set(name: string, value: Value): void {
    // `pretty_generate` sets these on each call, and V8 is slow to store under a name that varies.
    if (name === "indent") this.indent = textFrom(value);
    else if (name === "space") this.space = textFrom(value);
    else if (name === "space_before") this.space_before = textFrom(value);
    else if (name === "object_nl") this.object_nl = textFrom(value);
    else if (name === "array_nl") this.array_nl = textFrom(value);
    else if (isOneOf(COUNTS, name))
      this[name] = countFrom(value) || (name === "buffer_initial_length" ? this[name] : 0);
    else if (isOneOf(SWITCHES, name) || name === "allow_duplicate_key") this[name] = isTruthy(value);
    else if (name === "escape_slash") this.script_safe = isTruthy(value);
    else if (name === "as_json") this.as_json = value ?? false;
  }

  configure(options: Value): this {
    if (isTruthy(options)) forEachOption(options, (name, value) => this.set(name, value));
    return this;
  }
}

export const TEXTS = ["indent", "space", "space_before", "object_nl", "array_nl"] as const;
export const COUNTS = ["max_nesting", "depth", "buffer_initial_length"] as const;
export const SWITCHES = ["allow_nan", "ascii_only", "script_safe", "strict"] as const;

function textFrom(value: Value): ByteString {
  return isTruthy(value) ? checkType(value, RString, "String").bytes : "";
}

function isOneOf<T extends string>(names: readonly T[], name: string): name is T {
  return names.includes(name as T);
}
