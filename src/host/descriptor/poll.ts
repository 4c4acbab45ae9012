/**
 * Calls back once the event loop has asked the kernel about every watched descriptor. One immediate is not enough,
 * as the caller may be running between that question and the immediates of the same turn.
 */
export function afterNextPoll(callback: () => void): () => void {
  let immediate = setImmediate(() => (immediate = setImmediate(callback)));
  return () => clearImmediate(immediate);
}
