/** A failed system call, for the ones that Node reports by number and those that the host emulates. */
export class SystemFailure {
  /** Such as `ENOENT`. */
  readonly code: string;

  constructor(code: string) {
    this.code = code;
  }
}

/** The name of the errno behind something that the host threw, or null if it is anything else. */
export function errorCode(thrown: unknown): string | null {
  if (thrown instanceof SystemFailure) return thrown.code;
  if (!(thrown instanceof Error)) return null;
  const { code, info } = thrown as { code?: unknown; info?: { code?: unknown } };
  const name = info?.code ?? code;
  return typeof name === "string" && /^E[A-Z0-9]+$/.test(name) ? name : null;
}
