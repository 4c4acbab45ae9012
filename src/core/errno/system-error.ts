import { BINARY, UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { errorCode } from "../../host/errors.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RString } from "../../object/string.ts";
import { lateBuiltins } from "../../object/world.ts";
import { describeError, errorNumber } from "./classes.ts";

/** `code` is such as `ENOENT`. `call` is the C function that CRuby names in the message. */
export function systemError(code: string, detail?: ByteString, call?: string, className?: string): RException {
  if (!lateBuiltins.has(`Errno::${code}`)) code = "EIO";
  const suffix = detail === undefined ? "" : `${call === undefined ? "" : ` @ ${call}`} - ${detail}`;
  const error = rubyError(className ?? `Errno::${code}`, "", { errno: errorNumber(code) });
  error.message = new RString(describeError(code) + suffix, UTF_8.isValid(suffix) ? UTF_8 : BINARY);
  return error;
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
