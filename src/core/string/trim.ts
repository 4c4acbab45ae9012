import { isSpace } from "../../encoding/ctype.ts";
import type { Outcome } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import type { ArgumentsOf, Parameter } from "../../vm/parameters.ts";
import * as param from "../../vm/parameters.ts";
import { charStart, checkNotDummy, codePointAt, compatibilityError } from "./characters.ts";
import { mutator, recordSeparator, stringClass, transformer, withStrings } from "./class.ts";
import { endsWith, endsWithBytes, startsWith } from "./search.ts";
import { intersection } from "./selector.ts";

function isStrippable(code: number): boolean {
  return code === 0 || isSpace(code);
}

type CodeTest = (code: number) => boolean;

function leadingEnd(string: RString, removes: CodeTest): number {
  const { bytes, encoding } = string;
  let offset = 0;
  if (string.isSingleByte) while (offset < bytes.length && removes(bytes.charCodeAt(offset))) offset++;
  else {
    while (offset < bytes.length && removes(codePointAt(bytes, offset, encoding))) {
      offset += encoding.charLengthAt(bytes, offset);
    }
  }
  return offset;
}

function trailingStart(string: RString, limit: number, removes: CodeTest): number {
  checkNotDummy(string);
  const { encoding } = string;
  if (!string.isValid) throw compatibilityError(`invalid byte sequence in ${encoding.name}`);
  let end = string.byteLength;
  while (end > limit) {
    const start = string.isSingleByte ? end - 1 : charStart(string, end - 1);
    if (!removes(start === end - 1 ? string.byteAt(start) : encoding.codePointAt(string.byteSlice(start, end), 0)))
      break;
    end = start;
  }
  return end;
}

/** Keeps only `start...end`, in place, which suits a String that is being built. Nil if that is all of it. */
function keepOnly(string: RString, start: number, end: number): RString | null {
  if (end - start === string.byteLength) return null;
  if (end < string.byteLength) string.splice(end, string.byteLength, "");
  if (start > 0) string.splice(0, start, "");
  return string;
}

// In UTF-8 a byte that is a blank is a whole character.

function blanksEnd(string: RString): number {
  if (!string.isUtf8) return leadingEnd(string, isStrippable);
  let offset = 0;
  for (const end = string.byteLength; offset < end && isStrippable(string.byteAt(offset));) offset++;
  return offset;
}

function blanksStart(string: RString, limit: number): number {
  if (!string.isUtf8) return trailingStart(string, limit, isStrippable);
  let end = string.byteLength;
  while (end > limit && isStrippable(string.byteAt(end - 1))) end--;
  return end;
}

function declareStrip(name: string, leading: boolean, trailing: boolean): void {
  const stripping = (keep: typeof keepOnly): ((self: RString, lists: Value[]) => Outcome) => {
    const stripListed = (self: RString, lists: Value[]): Outcome =>
      withStrings(lists, (all) => {
        const removes = intersection(self, all);
        const start = leading ? leadingEnd(self, removes) : 0;
        return keep(self, start, trailing ? trailingStart(self, start, removes) : self.byteLength);
      });
    return (self: RString, lists: Value[]): Outcome => {
      if (lists.length > 0) return stripListed(self, lists);
      const start = leading ? blanksEnd(self) : 0;
      return keep(self, start, trailing ? blanksStart(self, start) : self.byteLength);
    };
  };
  stringClass.method(
    name,
    [param.rest],
    stripping((self, start, end) => self.substring(start, end)),
  );
  mutator(`${name}!`, [param.rest], stripping(keepOnly));
}

declareStrip("strip", true, true);
declareStrip("lstrip", true, false);
declareStrip("rstrip", false, true);

/** `end`, moved back over one ASCII character if that is what comes before it. */
function dropChar(string: RString, end: number, char: string): number {
  const { encoding } = string;
  if (encoding.utf8 || encoding.singleByte)
    return end > 0 && string.byteAt(end - 1) === char.charCodeAt(0) ? end - 1 : end;
  const bytes = encoding.fromAscii(char);
  return endsWithBytes(string, bytes, end) ? end - bytes.length : end;
}

/** `end`, moved back over one "\n" or "\r\n". */
export function dropNewline(string: RString, end: number): number {
  const dropped = dropChar(string, end, "\n");
  return dropped < end ? dropChar(string, dropped, "\r") : end;
}

function chompedLength(string: RString, separator: RString | null): number {
  let end = string.byteLength;
  if (separator === null || end === 0) return end;
  if (separator.byteLength === 0) {
    for (let dropped; (dropped = dropNewline(string, end)) < end;) end = dropped;
    return end;
  }
  if (separator.bytes === "\n" || separator.bytes === separator.encoding.fromAscii("\n"))
    return dropChar(string, dropChar(string, end, "\n"), "\r");
  return endsWith(string, separator) && separator.isValid ? end - separator.byteLength : end;
}

/** Declares a pair of methods that cut off an end. */
function declareCut<const P extends readonly Parameter<unknown>[]>(
  name: string,
  parameters: P,
  keptLength: (self: RString, ...args: ArgumentsOf<P>) => number,
): void {
  stringClass.method(name, parameters, (self, ...args) => self.substring(0, keptLength(self, ...args)));
  mutator(`${name}!`, parameters, (self, ...args) => keepOnly(self, 0, keptLength(self, ...args)));
}

declareCut("chomp", [param.optional(param.nullable(param.string))], (self, separator = recordSeparator()) =>
  chompedLength(self, separator),
);

declareCut("chop", [], (self) => {
  const end = self.byteLength;
  return end === 0 ? 0 : Math.min(dropNewline(self, end), charStart(self, end - 1));
});

declareCut("delete_suffix", [param.string], (self, suffix) =>
  suffix.isValid && endsWith(self, suffix) ? self.byteLength - suffix.byteLength : self.byteLength,
);

transformer("delete_prefix", [param.string], (self, prefix) =>
  self.substring(startsWith(self, prefix) ? prefix.byteLength : 0, self.byteLength),
);
