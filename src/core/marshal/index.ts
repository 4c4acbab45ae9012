import { typeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { binaryString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { send } from "../../vm/call.ts";
import { checkSend, respondsTo, toInt, tryString } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { runNested } from "../../vm/nested.ts";
import * as param from "../../vm/parameters.ts";
import { Dumper } from "./dump.ts";
import { MAJOR_VERSION, MINOR_VERSION } from "./format.ts";
import { Loader } from "./load.ts";
import { readDump } from "./stream.ts";
import "./time.ts";

const marshal = core.module("Marshal");

marshal.constant("MAJOR_VERSION", () => MAJOR_VERSION);
marshal.constant("MINOR_VERSION", () => MINOR_VERSION);

function* prepareIO(io: Value, ...needed: string[]): Task {
  for (const name of needed) if (!(yield* respondsTo(io, name))) throw typeError("instance of IO needed");
  yield* checkSend(io, "binmode");
  return io;
}

marshal.moduleFunction(
  "dump",
  [param.value, param.optionalValue, param.optionalValue],
  function* (_, value, io, limit) {
    if (limit === undefined && typeof io === "number") [io, limit] = [undefined, io];
    const depth = limit === undefined || limit === null ? -1 : yield* toInt(limit);
    if (io !== undefined) yield* prepareIO(io, "write");
    const dumper = new Dumper();
    yield* runNested(dumper.write(value, depth));
    if (io === undefined) return binaryString(dumper.bytes);
    yield send(io, "write", binaryString(dumper.bytes));
    return io;
  },
);

marshal.singletonMethod(
  ["load", "restore"],
  [param.value, param.optionalValue, param.keywords],
  function* (_, source, hook, options) {
    const [freezes = null] = takeKeywords(options, ["freeze"]);
    const bytes = (yield* tryString(source))?.bytes ?? (yield* readDump(yield* prepareIO(source, "getbyte", "read")));
    return yield* runNested(new Loader(bytes, hook ?? null, isTruthy(freezes)).read());
  },
);
