/** A failed system call, for the ones that Node reports by number and those that the host emulates. */
export class SystemFailure {
  /** Such as `ENOENT`. */
  readonly code: string;

  constructor(code: string) {
    this.code = code;
  }
}

/** What Node refuses before the kernel can. */
const REFUSALS: Readonly<Record<string, string | undefined>> = {
  ERR_OUT_OF_RANGE: "EINVAL",
  ERR_INVALID_ARG_TYPE: "EINVAL",
  ERR_INVALID_ARG_VALUE: "EINVAL",
  ERR_UNKNOWN_CREDENTIAL: "EINVAL",
  ERR_FS_FILE_TOO_LARGE: "EFBIG",
  ERR_WORKER_UNSUPPORTED_OPERATION: "EOPNOTSUPP",
};

/** The name of the errno behind something that the host threw, or null if it is anything else. */
export function errorCode(thrown: unknown): string | null {
  if (thrown instanceof SystemFailure) return thrown.code;
  if (!(thrown instanceof Error)) return null;
  const { code, info } = thrown as { code?: unknown; info?: { code?: unknown } };
  const name = info?.code ?? code;
  return typeof name !== "string" ? null : /^E[A-Z0-9]+$/.test(name) ? name : (REFUSALS[name] ?? null);
}
