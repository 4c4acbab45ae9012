import { reasonOf } from "../../host/crypto/node-crypto.ts";
import { rubyError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { waitFor } from "../../scheduler/wait.ts";

function translated(thrown: unknown, className: string, prefix: string = ""): unknown {
  return thrown instanceof Error ? rubyError(`OpenSSL::${className}`, prefix + reasonOf(thrown)) : thrown;
}

/** Raises what Node throws as an error of the class, which is named from inside OpenSSL. */
export function raising<T>(className: string, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw translated(thrown, className);
  }
}

/** The same for work on Node's thread pool, during which other threads run. */
export function* awaiting<T>(className: string, work: Promise<T>, prefix?: string): Task<T> {
  try {
    return yield* waitFor("host", work);
  } catch (thrown) {
    throw translated(thrown, className, prefix);
  }
}
