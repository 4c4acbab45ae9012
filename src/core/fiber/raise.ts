import { runtimeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentException } from "../../vm/stack.ts";
import { makeException } from "../exception/raise.ts";

/** What `Thread#raise` and `Fiber#raise` raise. Its cause is the caller's `$!`, not the target's. */
export function* exceptionToSend(args: Value[], keywords: RHash | undefined): Task<RException> {
  const handled = yield* currentException();
  const hasArguments = args.length > 0 || keywords !== undefined;
  const error = hasArguments ? yield* makeException(args, keywords) : runtimeError("");
  if (error.cause === undefined && !error.frozen) error.cause = handled === error ? null : handled;
  return error;
}
