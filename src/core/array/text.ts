import { gather } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { joinUtf8 } from "../../object/string-joining.ts";
import { RString, asciiString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { asString, toStr, tryArray, tryString } from "../../vm/conversion.ts";
import { getGlobal } from "../../vm/globals.ts";
import * as param from "../../vm/parameters.ts";
import { settle } from "../../object/result.ts";
import { warn } from "../../vm/warnings.ts";
import { guardInspect, inspectList } from "../collection/inspect.ts";
import { separators } from "../io/globals.ts";
import { plainText } from "../string/plain-text.ts";
import { array } from "./storage.ts";

array.method(["inspect", "to_s"], [], (self) => guardInspect(self, "[...]", inspectList("[", self.elements, "]")));

/** The text of a `join`, which takes the encoding of its first part. */
class Joined {
  text: RString | null = null;

  add(part: RString): void {
    if (this.text === null) this.text = part.copy();
    else this.text.append(part);
  }

  /** Adds the elements from `start` on, and gives the index of the first whose text takes a call. */
  addPlain(elements: readonly Value[], start: number, separator: RString | null): number {
    for (let index = start; index < elements.length; index++) {
      const element = elements[index];
      if (index > 0 && separator !== null) this.add(separator);
      const text = plainText(element);
      if (text === undefined) return index;
      this.add(text);
    }
    return elements.length;
  }
}

/** Undefined if some element is not plain. */
function joinPlain(elements: readonly Value[], separator: RString | null): RString | undefined {
  const joined = new Joined();
  if (joined.addPlain(elements, 0, separator) < elements.length || joined.text === null) return undefined;
  gather(joined.text.bytes);
  return joined.text;
}

export function* join(root: RArray, separator: RString | null): Task<RString> {
  const joined = new Joined();
  const path = [{ source: root as Value, elements: root.elements, next: 0 }];
  let onPath: Set<Value> | null = null;
  while (path.length > 0) {
    const level = path[path.length - 1];
    const index = joined.addPlain(level.elements, level.next, separator);
    if (index >= level.elements.length) {
      onPath?.delete(level.source);
      path.pop();
      continue;
    }
    level.next = index + 1;
    const source = level.elements[index];
    const part = source instanceof RArray ? source : yield* convertForJoin(source);
    if (part instanceof RString) {
      joined.add(part);
    } else {
      if ((onPath ??= new Set([root])).has(source)) throw argumentError("recursive array join");
      onPath.add(source);
      path.push({ source, elements: part.elements, next: 0 });
    }
  }
  return joined.text ?? asciiString("");
}

function* convertForJoin(value: Value): Task<RString | RArray> {
  const converted = value instanceof RBasic ? ((yield* tryString(value)) ?? (yield* tryArray(value))) : null;
  return converted ?? (yield* asString(value));
}

array.method("join", [param.optionalValue], (self, separator = null) =>
  separator instanceof RString || (separator === null && separators().field === null)
    ? (joinUtf8(self.elements, separator) ?? joinPlain(self.elements, separator) ?? join(self, separator))
    : convertAndJoin(self, separator),
);

function* convertAndJoin(self: RArray, separator: Value): Task {
  if (separator === null) {
    separator = yield* settle(getGlobal("$,"));
    if (separator !== null) yield* warn("$, is set to non-nil value", "deprecated");
  }
  return yield* join(self, separator === null || self.elements.length === 0 ? null : yield* toStr(separator));
}
