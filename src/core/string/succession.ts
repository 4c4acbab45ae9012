import { successor } from "../../encoding/successor.ts";
import { RArray } from "../../object/array.ts";
import { asciiString, commonEncoding, RString } from "../../object/string.ts";
import { isTruthy } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { toStr } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { mutator, stringClass, update } from "./class.ts";
import { compareStrings } from "./order.ts";

export function successorOf({ bytes, encoding }: RString): RString {
  return new RString(successor(bytes, encoding), encoding);
}

stringClass.method(["succ", "next"], [], successorOf);
mutator(["succ!", "next!"], [], (self) => update(self, successorOf(self)) ?? self);

const PLAIN_NUMBER = /^(0|[1-9]\d*)$/;

/** Null unless both ends are one ASCII character. */
function charactersUpTo(first: RString, last: RString, exclusive: boolean): RString[] | null {
  if (first.byteLength !== 1 || last.byteLength !== 1 || !first.isAscii || !last.isAscii) return null;
  const characters: RString[] = [];
  for (let code = first.byteAt(0), end = last.byteAt(0) - Number(exclusive); code <= end; code++) {
    characters.push(first.derive(String.fromCharCode(code)));
  }
  return characters;
}

primitives.method("characters_up_to", [param.string, param.value, param.value], (_core, first, last, exclusive) => {
  const characters = last instanceof RString ? charactersUpTo(first, last, isTruthy(exclusive)) : null;
  return characters && new RArray(characters);
});

/** The Strings that `first.upto(last)` yields. */
function* stringsUpTo(first: RString, last: RString, exclusive: boolean): Generator<RString> {
  commonEncoding(first, last);
  const bothAscii = first.isAscii && last.isAscii;
  const characters = charactersUpTo(first, last, exclusive);
  if (characters !== null) {
    yield* characters;
  } else if (bothAscii && PLAIN_NUMBER.test(first.bytes) && PLAIN_NUMBER.test(last.bytes)) {
    const end = BigInt(last.bytes) - BigInt(exclusive);
    for (let number = BigInt(first.bytes); number <= end; number++) yield asciiString(String(number));
  } else if (compareStrings(first, last) <= (exclusive ? -1 : 0)) {
    const beyond = successorOf(last);
    for (let current = first.copy(); !current.equals(beyond);) {
      const next = current.equals(last) ? null : successorOf(current);
      yield current;
      if (next === null || (exclusive && next.equals(last))) return;
      if (next.byteLength > last.byteLength || next.byteLength === 0) return;
      current = next;
    }
  }
}

stringClass.method("upto", [param.value, param.optionalValue, param.block], function* (self, last, exclusive, block) {
  if (block === null) return enumeratorFor(self, "upto", exclusive === undefined ? [last] : [last, exclusive]);
  for (const string of stringsUpTo(self, yield* toStr(last), isTruthy(exclusive ?? false))) {
    yield yieldValue(block, string);
  }
  return self;
});
