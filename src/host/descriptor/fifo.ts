import { SystemFailure } from "../errors.ts";
import { runUtility } from "../utility.ts";

const FAILURES: readonly (readonly [message: string, code: string])[] = [
  ["File exists", "EEXIST"],
  ["No such file", "ENOENT"],
  ["Not a directory", "ENOTDIR"],
  ["Permission denied", "EACCES"],
];

/** Node cannot make a named pipe, so the `mkfifo` program does. The umask does not apply to `mode`. */
export function makeFifos(paths: readonly string[], mode: number): void {
  const { status, stderr } = runUtility("mkfifo", ["-m", mode.toString(8), "--", ...paths]);
  if (status !== 0) throw new SystemFailure(FAILURES.find(([message]) => stderr.includes(message))?.[1] ?? "EIO");
}
