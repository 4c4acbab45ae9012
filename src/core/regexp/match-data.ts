import { RArray } from "../../object/array.ts";
import { className, typeName } from "../../object/describe.ts";
import { checkFrozen, indexError, typeError } from "../../object/errors.ts";
import { bytesCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RMatchData, type RRegexp } from "../../object/regexp.ts";
import { concatStrings } from "../../object/string-joining.ts";
import { binaryString, newString, RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { plainMatch } from "../../regexp/match.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { send } from "../../vm/call.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { newRegexp } from "./creation.ts";
import {
  groupIndex,
  type GroupKey,
  groupKey,
  lastMatched,
  nameBytes,
  namesOf,
  nameString,
  nameSymbol,
} from "./groups.ts";
import { sameRegexp } from "./regexp.ts";
import { quote } from "./source.ts";

// Ruby code cannot allocate one, but `dup` does.
const matchData = core.class<RMatchData>("MatchData", {
  allocate: (shape) => new RMatchData(shape, null, binaryString(""), plainMatch("", 0, 0)),
});
matchData.undefineSingleton("new", "allocate");

matchData.method("initialize_copy", [param.value], (self, other) => {
  if (self === other) return self;
  checkFrozen(self);
  if (!(other instanceof RMatchData)) throw typeError("initialize_copy should take same class object");
  self.regexp = other.regexp;
  self.match = other.match;
  self.subject = other.subject;
  return self;
});

function regexpOf(self: RMatchData): RRegexp {
  return (self.regexp ??= newRegexp(quote(self.group(0)!)));
}

matchData.method("regexp", [], regexpOf);
matchData.method("string", [], (self) =>
  self.subject.frozen ? self.subject : (self.subject = freeze(self.subject.copy())),
);
matchData.method(["size", "length"], [], (self) => self.size);
matchData.method("to_s", [], (self) => self.group(0));
matchData.method("to_a", [], (self) => new RArray(self.groups(0)));
matchData.method(["captures", "deconstruct"], [], (self) => new RArray(self.groups(1)));
matchData.method("pre_match", [], (self) => self.preMatch);
matchData.method("post_match", [], (self) => self.postMatch);

matchData.method(
  "names",
  [],
  ({ regexp }) => new RArray(Array.from(namesOf(regexp).keys(), (name) => nameString(regexp!, name))),
);

/** Undefined for a key that only Array knows how to read. */
function simpleGroup(self: RMatchData, key: Value): RString | null | undefined {
  const isSimple = (typeof key === "number" && key >= 0) || key instanceof RSymbol || key instanceof RString;
  return isSimple ? self.group(groupIndex(self.regexp, self.match, key)) : undefined;
}

matchData.method("[]", [param.value, param.optionalValue], (self, key, length) => {
  if (length !== undefined && length !== null) return send(new RArray(self.groups(0)), "[]", key, length);
  const group = simpleGroup(self, key);
  return group !== undefined ? group : send(new RArray(self.groups(0)), "[]", key);
});

matchData.method("values_at", [param.rest], function* (self, keys) {
  const values: Value[] = [];
  for (const key of keys) {
    const group = simpleGroup(self, key);
    if (group !== undefined) values.push(group);
    else
      for (const value of ((yield send(new RArray(self.groups(0)), "values_at", key)) as RArray).elements)
        values.push(value);
  }
  return new RArray(values);
});

function existingGroup(self: RMatchData, key: GroupKey): number {
  if (typeof key === "number" && (key < 0 || key >= self.size)) throw indexError(`index ${key} out of matches`);
  return groupIndex(self.regexp, self.match, key);
}

for (const unit of ["", "byte"]) {
  const position = (self: RMatchData, offset: number): number | null =>
    offset < 0 ? null : unit === "byte" ? offset : self.subject.charIndex(offset);
  const begin = (self: RMatchData, key: GroupKey): Value =>
    position(self, self.match.startOf(existingGroup(self, key)));
  const end = (self: RMatchData, key: GroupKey): Value => position(self, self.match.endOf(existingGroup(self, key)));
  matchData.method(`${unit}begin`, [groupKey], begin);
  matchData.method(`${unit}end`, [groupKey], end);
  matchData.method(`${unit}offset`, [groupKey], (self, key) => new RArray([begin(self, key), end(self, key)]));
}

matchData.method("match", [groupKey], (self, key) => self.group(existingGroup(self, key)));
matchData.method("match_length", [groupKey], (self, key) => self.group(existingGroup(self, key))?.length ?? null);

function namedCaptures(self: RMatchData, symbolize: boolean): RHash {
  const hash = new RHash();
  for (const [name, indexes] of namesOf(self.regexp)) {
    const group = self.group(lastMatched(self.match, indexes));
    if (symbolize) hash.setSymbol(nameSymbol(self.regexp!, name), group);
    else hash.set(nameString(self.regexp!, name), group);
  }
  return hash;
}

matchData.method("named_captures", [param.keywords], (self, keywords) =>
  namedCaptures(self, isTruthy(takeKeywords(keywords, ["symbolize_names"])[0] ?? null)),
);

matchData.method("deconstruct_keys", [param.value], (self, keys) => {
  if (keys === null) return namedCaptures(self, true);
  if (!(keys instanceof RArray)) throw typeError(`wrong argument type ${typeName(keys)} (expected Array)`);
  const hash = new RHash();
  const names = namesOf(self.regexp);
  if (keys.elements.length > names.size) return hash;
  for (const key of keys.elements) {
    if (!(key instanceof RSymbol)) throw typeError(`wrong argument type ${typeName(key)} (expected Symbol)`);
    const indexes = names.get(nameBytes(key));
    if (indexes === undefined) break;
    hash.setSymbol(key, self.group(lastMatched(self.match, indexes)));
  }
  return hash;
});

function offsetsOf({ match, size }: RMatchData): string {
  return Array.from({ length: size }, (_, index) => `${match.startOf(index)}-${match.endOf(index)}`).join();
}

matchData.method(["==", "eql?"], [param.value], (self, other) => {
  if (!(other instanceof RMatchData) || !self.subject.equals(other.subject)) return false;
  return sameRegexp(regexpOf(self), regexpOf(other)) && offsetsOf(self) === offsetsOf(other);
});

matchData.method("hash", [], (self) => bytesCode(offsetsOf(self) + regexpOf(self).source + self.match.subject));

matchData.method("inspect", [], function* (self) {
  if (self.regexp === null) return concatStrings([newString(`#<${className(self)}: `), self.group(0)!, newString(">")]);
  const result = newString(`#<${className(self)}`);
  for (const [index, group] of self.groups(0).entries()) {
    const name = self.regexp.pattern.tree.groups[index].name ?? String(index);
    result.appendBytes(index === 0 ? " " : ` ${name}:`);
    result.append(yield* inspect(group));
  }
  result.appendBytes(">");
  return result;
});
