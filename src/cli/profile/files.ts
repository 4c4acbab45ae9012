import { describeError } from "../../core/errno/classes.ts";
import { errorCode } from "../../host/errors.ts";
import type { Recording } from "../../lab/format/recording.ts";
import { reports } from "../../lab/session.ts";
import { UsageError } from "../options.ts";
import type { Output } from "./options.ts";

/** Words a failure to use a file for the command's user. */
export function usingFile<T>(verb: string, path: string, use: () => T): T {
  try {
    return use();
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code !== null) throw new UsageError(`cannot ${verb} ${path}: ${describeError(code)}`);
    const isTooLarge = /ERR_(STRING_TOO_LONG|FS_FILE_TOO_LARGE)/.test(String((thrown as { code?: string }).code));
    if (!isTooLarge && !(thrown instanceof reports().FormatError)) throw thrown;
    throw new UsageError(
      `cannot ${verb} ${path}: ${isTooLarge ? "it is larger than 512 MB" : (thrown as Error).message}`,
    );
  }
}

export function loadRecording(path: string): Recording {
  return usingFile("read", path, () => reports().load(path));
}

export function saveRecording(recording: Recording, outputs: readonly Output[]): void {
  for (const { path, format } of outputs) usingFile("write", path, () => reports().save(recording, path, format));
}
