import { CODE_MASK, mixCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { inspect, respondsTo } from "../../vm/conversion.ts";
import { guardedHash, quickCode, quickEql, quickSlot, slowCode, slowSlot } from "../../vm/hash-keys.ts";
import * as param from "../../vm/parameters.ts";
import { quickEqual } from "../collection/compare.ts";
import { unlessCyclic } from "../collection/equality.ts";
import { Inspection, guardInspect } from "../collection/inspect.ts";
import { hash } from "./lookup.ts";

const QUICK = { "==": quickEqual, "eql?": quickEql } as const;

/** Whether `whole` has every key of `part`, with a value that matches by `method`. */
export function* isContained(part: RHash, whole: RHash, method: "==" | "eql?"): Task<boolean> {
  const quick = QUICK[method];
  for (let at = part.next(0); at >= 0; at = part.next(at + 1)) {
    const key = part.keyAt(at);
    const value = part.valueAt(at);
    const slot = quickSlot(whole, key) ?? (yield* slowSlot(whole, key));
    if (slot < 0) return false;
    const other = whole.valueAt(slot);
    if (!(quick(value, other) ?? isTruthy(yield send(value, method, other)))) return false;
  }
  return true;
}

export function tablesMatch(left: RHash, right: RHash, method: "==" | "eql?"): boolean | Task<boolean> {
  if (left.size !== right.size) return false;
  if (left === right || left.size === 0) return true;
  if (left.byIdentity !== right.byIdentity) return false;
  for (let at = left.next(0); at >= 0; at = left.next(at + 1)) {
    const slot = right.find(left.keyAt(at));
    const verdict = slot === undefined ? undefined : slot >= 0 && QUICK[method](left.valueAt(at), right.valueAt(slot));
    if (verdict !== true) return verdict ?? unlessCyclic(method, left, right, isContained(left, right, method));
  }
  return true;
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
function* entriesCode(table: RHash): Task<number> {
  let total = 0;
  for (const [key, value] of table.entries()) {
    const keyCode = quickCode(key) ?? (yield* slowCode(key));
    total = (total + mixCode(keyCode, quickCode(value) ?? (yield* slowCode(value)))) & CODE_MASK;
  }
  return mixCode(total, ~table.size);
}

export function tableCode(table: RHash): Task<number> {
  return guardedHash(table, entriesCode(table));
}

hash.method("hash", [], tableCode);

/** A Symbol key as it is written before a colon. */
function* label(key: RSymbol): Task<RString> {
  const inspected = yield* inspect(key);
  const name = inspected.substring(1, inspected.byteLength);
  return /^[@$!]|[-+*/`%^&|\]<=>~@]$/.test(name.bytes) ? name.derive(`"${name.bytes}"`) : name;
}

function* inspectEntries(self: RHash): Task<RString> {
  const inspection = new Inspection("{");
  for (const [key, value] of self.entries()) {
    inspection.separate();
    inspection.append(yield* key instanceof RSymbol ? label(key) : inspect(key));
    inspection.write(key instanceof RSymbol ? ": " : " => ");
    yield* inspection.appendInspected(value);
  }
  return inspection.close("}");
}

hash.method(["inspect", "to_s"], [], (self) => guardInspect(self, "{...}", inspectEntries(self)));
