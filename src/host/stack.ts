/** The JavaScript stack of the command and of its workers. It holds about as many Ruby calls as CRuby's, and fits the usual 8 MB. */
export const STACK_MB = 6;

/** How the command's first line asks Node for that. */
export const STACK_FLAG = `--stack-size=${STACK_MB * 1024}`;

/** Undefined if the command was given to `node` by hand, and so has Node's own. */
export function commandStackMb(): number | undefined {
  return process.execArgv.includes(STACK_FLAG) ? STACK_MB : undefined;
}
