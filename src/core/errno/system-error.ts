import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { errorCode } from "../../host/errors.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { lateBuiltins } from "../../object/world.ts";
import { describeError, errorNumber } from "./classes.ts";

/** `code` is such as `ENOENT`. `call` is the C function that CRuby names in the message. */
export function systemError(code: string, detail?: ByteString, call?: string, className?: string): RException {
  if (!lateBuiltins.has(`Errno::${code}`)) code = "EIO";
  const suffix = detail === undefined ? "" : `${call === undefined ? "" : ` @ ${call}`} - ${decodeUtf8(detail)}`;
  return rubyError(className ?? `Errno::${code}`, describeError(code) + suffix, { errno: errorNumber(code) });
}

/** For a `catch` around the host: a failed system call becomes its Errno, and anything else stays as it is. */
export function translated(thrown: unknown, detail?: ByteString, call?: string): unknown {
  const code = errorCode(thrown);
  return code === null ? thrown : systemError(code, detail, call);
}

export function systemCall<T>(action: () => T, detail?: ByteString, call?: string): T {
  try {
    return action();
  } catch (thrown) {
    throw translated(thrown, detail, call);
  }
}
