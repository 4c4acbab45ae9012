import { US_ASCII } from "../../encoding/encoding.ts";
import { inspectBytes } from "../../encoding/escape.ts";
import type { Task } from "../../object/result.ts";
import { type RString, asciiString } from "../../object/string.ts";
import { type Value, type Integer } from "../../object/value.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { inspect } from "../../vm/conversion.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { inspectEncoding, inspectString } from "../string/inspect.ts";
import { inspectSymbol } from "../symbol/inspect.ts";

/** Text that cannot be shown as it is, with its other characters as escapes. */
function escaped({ bytes, encoding }: RString): RString {
  const quoted = inspectBytes(bytes, encoding, US_ASCII);
  return asciiString(quoted.slice(1, -1).replace(/\\(["#\\])/g, "$1"));
}

/** Builds the text of an `inspect`, which takes the encoding of the first value in it. */
export class Inspection {
  private readonly text: RString;
  private isEmpty: boolean = true;

  constructor(opening: string) {
    this.text = asciiString(opening);
  }

  /** `text` is ASCII. */
  write(text: string): void {
    this.text.appendBytes(text);
  }

  /** Starts an item of a list. */
  separate(): void {
    if (!this.isEmpty) this.text.appendBytes(", ");
  }

  append(given: RString): void {
    const string = given.isAscii || given.encoding === inspectEncoding() ? given : escaped(given);
    if (this.isEmpty && this.text.isAscii) this.text.encoding = string.encoding;
    this.isEmpty = false;
    this.text.append(string);
  }

  close(closing: string): RString {
    this.text.appendBytes(closing);
    return this.text;
  }
}

const inspectorOf = builtinFinder<(value: never) => RString>("inspect", {
  "Integer#to_s": (value: Integer) => asciiString(`${value}`),
  "String#inspect": inspectString,
  "Symbol#inspect": inspectSymbol,
  "NilClass#inspect": () => asciiString("nil"),
  "TrueClass#to_s": () => asciiString("true"),
  "FalseClass#to_s": () => asciiString("false"),
});

export function quickInspect(value: Value): RString | undefined {
  return inspectorOf(value)?.(value as never);
}

/** `values` may change meanwhile. */
export function* inspectList(opening: string, values: readonly Value[], closing: string): Task<RString> {
  const inspection = new Inspection(opening);
  for (let index = 0; index < values.length; index++) {
    inspection.separate();
    const value = values[index];
    inspection.append(quickInspect(value) ?? (yield* inspect(value)));
  }
  return inspection.close(closing);
}

/** Gives `placeholder` for an object inside itself. */
export function* guardInspect(object: Value, placeholder: string, task: Task<RString>): Task<RString> {
  return (yield* guardRecursion("inspect", object, task)) ?? asciiString(placeholder);
}
