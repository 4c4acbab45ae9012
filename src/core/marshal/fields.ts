import type { RBasic } from "../../object/basic.ts";
import { isKindOf } from "../../object/class-of.ts";
import { argumentError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { RHash } from "../../object/hash.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import { RObject, readSlot } from "../../object/object.ts";
import { RRange } from "../../object/range.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { backtraceOf } from "../exception/exception.ts";
import { RSet } from "../set/index.ts";

// The builtin objects that are dumped as named fields, under the names that CRuby gives them.

export type Field = readonly [name: string, value: Value];

/** The instance variables, and those without an `@` that an earlier load left. */
export function variablesOf(object: RBasic): Field[] {
  if (object.shape.count === 0) return [];
  const fields = object.shape.names().map((name, index): Field => [name, readSlot(object, index)]);
  return fields.filter(([name]) => !name.startsWith("%"));
}

export function hasFields(object: RBasic): boolean {
  return (
    object instanceof RObject || object instanceof RRange || object instanceof RException || object instanceof RSet
  );
}

function exceptionFields(error: RException): Field[] {
  const fields: Field[] = [
    ["mesg", error.message],
    ["bt", backtraceOf(error)],
  ];
  if (error.cause) fields.push(["cause", error.cause]);
  for (const [name, value] of Object.entries(error.details ?? {})) {
    if (value !== undefined && !(name === "receiver" && isKindOf(error, classNamed("NameError"))))
      fields.push([name, value]);
  }
  return fields;
}

function tableOf({ table }: RSet): RHash {
  const hash = table.copy();
  for (let at = hash.next(0); at >= 0; at = hash.next(at + 1)) hash.setValueAt(at, true);
  hash.setDefault(false, false);
  return hash;
}

export function fieldsOf(object: RBasic): Field[] {
  const variables = variablesOf(object);
  if (object instanceof RRange)
    return [["excl", object.exclusive], ["begin", object.begin], ["end", object.end], ...variables];
  if (object instanceof RSet) return [["@hash", tableOf(object)], ...variables];
  return object instanceof RException ? exceptionFields(object).concat(variables) : variables;
}

export function restoreField(object: Value, name: string, value: Value): void {
  if (name.startsWith("%")) throw argumentError(`'${name}' is not allowed as an instance variable name`);
  if (object instanceof RRange && (name === "begin" || name === "end")) object[name] = value;
  else if (object instanceof RRange && name === "excl") object.exclusive = isTruthy(value);
  else if (object instanceof RSet && name === "@hash" && value instanceof RHash) object.table.replaceEntries(value);
  else if (!(object instanceof RException) || name.startsWith("@")) setInstanceVariable(object, name, value);
  else if (name === "mesg") object.message = value;
  else if (name === "bt") object.backtrace = value;
  else if (name === "cause") object.cause = value;
  else object.details = { ...object.details, [name]: value };
}
