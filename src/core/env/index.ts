import type { ByteString } from "../../encoding/text.ts";
import { getVariable, setVariable, variableNames } from "../../host/environment.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { argumentError, isError } from "../../object/errors.ts";
import { freeze } from "../../object/instance-variables.ts";
import { applyChange } from "../../object/class-change.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classes, moduleNamed } from "../../object/world.ts";
import { toStr } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { defaultEncodings } from "../encoding/encoding-object.ts";
import { systemError } from "../errno/system-error.ts";
import { transcode } from "../io/format.ts";

/** ENV is a plain Object. Its singleton class gets the methods that are declared on this module. */
const methods = core.module("EnvironmentMethods", { hidden: true });

export class REnvironment extends RBasic {}

export const environment = perVM(() => {
  const env = new REnvironment(classes.Object.rootShape());
  const target = singletonClassOf(env);
  applyChange({ kind: "include", target, module: moduleNamed("Enumerable") });
  for (const [name, row] of moduleNamed("EnvironmentMethods").methods)
    applyChange({ kind: "method", target, name, row });
  return env;
});

core.class("Object").constant("ENV", environment);

function* toBytes(given: Value, role: "name" | "value"): Task<ByteString> {
  const { bytes, encoding } = yield* toStr(given);
  if (!encoding.asciiCompatible)
    throw argumentError(`bad environment variable ${role}: ASCII incompatible encoding: ${encoding.name}`);
  if (bytes.includes("\0")) throw argumentError(`bad environment variable ${role}: contains null byte`);
  return bytes;
}

function* fromBytes(bytes: ByteString): Task<RString> {
  const { locale, internal } = defaultEncodings();
  const string = new RString(bytes, locale);
  try {
    return freeze(internal === null ? string : yield* transcode(string, internal, null));
  } catch (thrown) {
    if (!isError(thrown, "EncodingError")) throw thrown;
    return freeze(string);
  }
}

function* get(_self: Value, name: Value): Task {
  const value = getVariable(yield* toBytes(name, "name"));
  return value === undefined ? null : yield* fromBytes(value);
}

function* set(_self: Value, given: Value, value: Value): Task {
  const name = yield* toBytes(given, "name");
  const bytes = value === null ? undefined : yield* toBytes(value, "value");
  if (bytes !== undefined && (name === "" || name.includes("="))) throw systemError("EINVAL", `setenv(${name})`);
  setVariable(name, bytes);
  return value;
}

methods.method("[]", [param.value], (self, name) => {
  const { locale, internal } = defaultEncodings();
  if (!(name instanceof RString) || !name.isAscii || name.bytes.includes("\0") || internal !== null)
    return get(self, name);
  const value = getVariable(name.bytes);
  return value === undefined ? null : freeze(new RString(value, locale));
});

methods.method(["[]=", "store"], [param.value, param.value], set);
primitives.method("environment_get", [param.value], get);
primitives.method("environment_set", [param.value, param.value], set);

primitives.method("environment_pairs", [], function* () {
  const pairs: Value[] = [];
  for (const name of variableNames())
    pairs.push(new RArray([yield* fromBytes(name), yield* fromBytes(getVariable(name) ?? "")]));
  return new RArray(pairs);
});
