import { CODE_MASK, mixCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { type RString, asciiString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { inspect, respondsTo } from "../../vm/conversion.ts";
import { guardedHash, quickCode, quickEql, quickSlot, slowCode, slowSlot } from "../../vm/hash-keys.ts";
import * as param from "../../vm/parameters.ts";
import { quickEqual } from "../collection/compare.ts";
import { unlessCyclic } from "../collection/equality.ts";
import { Inspection, guardInspect, quickInspect } from "../collection/inspect.ts";
import { hash } from "./lookup.ts";

function quickMatch(left: Value, right: Value, method: "==" | "eql?"): boolean | undefined {
  return method === "==" ? quickEqual(left, right) : quickEql(left, right);
}

/** Whether `whole` has every key of `part`, with a value that matches by `method`. */
function isContained(part: RHash, whole: RHash, method: "==" | "eql?"): boolean | Task<boolean> {
  for (let at = part.next(0); at >= 0; at = part.next(at + 1)) {
    const slot = quickSlot(whole, part.keyAt(at));
    const verdict =
      slot === undefined ? undefined : slot >= 0 && quickMatch(part.valueAt(at), whole.valueAt(slot), method);
    if (verdict !== true) return verdict ?? isContainedFrom(at, part, whole, method);
  }
  return true;
}

function* isContainedFrom(start: number, part: RHash, whole: RHash, method: "==" | "eql?"): Task<boolean> {
  for (let at = part.next(start); at >= 0; at = part.next(at + 1)) {
    const key = part.keyAt(at);
    const value = part.valueAt(at);
    const slot = quickSlot(whole, key) ?? (yield* slowSlot(whole, key));
    if (slot < 0) return false;
    const other = whole.valueAt(slot);
    if (!(quickMatch(value, other, method) ?? isTruthy(yield send(value, method, other)))) return false;
  }
  return true;
}

export function tablesMatch(left: RHash, right: RHash, method: "==" | "eql?"): boolean | Task<boolean> {
  if (left.size !== right.size) return false;
  if (left === right || left.size === 0) return true;
  if (left.byIdentity !== right.byIdentity) return false;
  const verdict = isContained(left, right, method);
  return typeof verdict === "boolean" ? verdict : unlessCyclic(method, left, right, verdict);
}

function* askOther(self: RHash, other: Value, method: string): Task {
  return (yield* respondsTo(other, "to_hash")) && isTruthy(yield send(other, method, self));
}

for (const method of ["==", "eql?"] as const) {
  hash.method(method, [param.value], (self, other) =>
    other instanceof RHash ? tablesMatch(self, other, method) : askOther(self, other, method),
  );
}

hash.method("<=", [param.hash], (self, other) => self.size <= other.size && isContained(self, other, "=="));
hash.method("<", [param.hash], (self, other) => self.size < other.size && isContained(self, other, "=="));
hash.method(">=", [param.hash], (self, other) => self.size >= other.size && isContained(other, self, "=="));
hash.method(">", [param.hash], (self, other) => self.size > other.size && isContained(other, self, "=="));

/** The entries' codes are added up, since their order must not matter. */
export function tableCode(table: RHash): number | Task<number> {
  let total = 0;
  for (let at = table.next(0); at >= 0; at = table.next(at + 1)) {
    const keyCode = quickCode(table.keyAt(at));
    const valueCode = quickCode(table.valueAt(at));
    if (keyCode === undefined || valueCode === undefined) return guardedHash(table, slowTableCode(table));
    total = (total + mixCode(keyCode, valueCode)) & CODE_MASK;
  }
  return mixCode(total, ~table.size);
}

function* slowTableCode(table: RHash): Task<number> {
  let total = 0;
  for (const [key, value] of table.entries()) {
    const keyCode = quickCode(key) ?? (yield* slowCode(key));
    total = (total + mixCode(keyCode, quickCode(value) ?? (yield* slowCode(value)))) & CODE_MASK;
  }
  return mixCode(total, ~table.size);
}

hash.method("hash", [], tableCode);

const PLAIN_LABEL = /^[A-Za-z_]\w*[?!]?$/;

/** A Symbol key as it is written before a colon. */
function* label(key: RSymbol): Task<RString> {
  const inspected = yield* inspect(key);
  const name = inspected.substring(1, inspected.byteLength);
  return /^[@$!]|[-+*/`%^&|\]<=>~@]$/.test(name.text) ? name.derive(`"${name.bytes}"`) : name;
}

function* inspectEntries(self: RHash): Task<RString> {
  const inspection = new Inspection("{");
  for (const [key, value] of self.entries()) {
    inspection.separate();
    if (!(key instanceof RSymbol)) inspection.append(quickInspect(key) ?? (yield* inspect(key)));
    else inspection.append(PLAIN_LABEL.test(key.name) ? asciiString(key.name) : yield* label(key));
    inspection.write(key instanceof RSymbol ? ": " : " => ");
    inspection.append(quickInspect(value) ?? (yield* inspect(value)));
  }
  return inspection.close("}");
}

hash.method(["inspect", "to_s"], [], (self) => guardInspect(self, "{...}", inspectEntries(self)));
