import { notImplementedError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import type { RFiber } from "../../scheduler/fiber.ts";

export function backtraceOf(_fiber: RFiber, _range: Value[], _form: "lines" | "locations"): Task {
  throw notImplementedError("backtraces of other fibers");
}

export function exceptionToSend(_args: Value[], _keywords: RHash | undefined, _toSelf: boolean): Task<RException> {
  throw notImplementedError("raising in other fibers");
}
