import { isSpace } from "../../encoding/ctype.ts";
import type { RString } from "../../object/string.ts";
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
  const { bytes, encoding } = string;
  if (!string.isValid) throw compatibilityError(`invalid byte sequence in ${encoding.name}`);
  let end = bytes.length;
  if (string.isSingleByte) while (end > limit && removes(bytes.charCodeAt(end - 1))) end--;
  else {
    for (let start; end > limit && removes(encoding.codePointAt(bytes, (start = charStart(string, end - 1))));) {
      end = start;
    }
  }
  return end;
}

function declareStrip(name: string, leading: boolean, trailing: boolean): void {
  const strip = (self: RString, removes: CodeTest): RString => {
    const start = leading ? leadingEnd(self, removes) : 0;
    return self.substring(start, trailing ? trailingStart(self, start, removes) : self.byteLength);
  };
  transformer(name, [param.rest], (self, lists) =>
    lists.length === 0 ? strip(self, isStrippable) : withStrings(lists, (all) => strip(self, intersection(self, all))),
  );
}

declareStrip("strip", true, true);
declareStrip("lstrip", true, false);
declareStrip("rstrip", false, true);

/** `end`, moved back over one ASCII character if that is what comes before it. */
function dropChar(string: RString, end: number, char: string): number {
  const bytes = string.encoding.fromAscii(char);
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
  if (separator.bytes === separator.encoding.fromAscii("\n"))
    return dropChar(string, dropChar(string, end, "\n"), "\r");
  return endsWith(string, separator) && separator.isValid ? end - separator.byteLength : end;
}

/** Declares a pair of methods that cut off an end. The bang one works in place, so it suits a String being built. */
function declareCut<const P extends readonly Parameter<unknown>[]>(
  name: string,
  parameters: P,
  keptLength: (self: RString, ...args: ArgumentsOf<P>) => number,
): void {
  stringClass.method(name, parameters, (self, ...args) => self.substring(0, keptLength(self, ...args)));
  mutator(`${name}!`, parameters, (self, ...args) => {
    const kept = keptLength(self, ...args);
    if (kept === self.byteLength) return null;
    self.splice(kept, self.byteLength, "");
    return self;
  });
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
