import { Kind } from "../vm/call-site.ts";
import type { Code } from "../vm/code.ts";

/** The method is copied from each place where a number can grow. */
const MAX_METHOD_SIZE = 60;
const LARGE = Kind.Unsigned | Kind.Wide;

/**
 * Whether a loop of plain arithmetic has seen both small and large Integers. Once any is large V8 counts in floating
 * point, which takes twice as long. So such a loop gets a 32-bit copy, which it leaves when a number outgrows that.
 */
export function isMostlyNarrow({ ops }: Code, start: number, end: number): boolean {
  if (ops.length > MAX_METHOD_SIZE) return false;
  const body = ops.slice(start, end + 1);
  const sites = body.flatMap(({ site }) => site ?? []);
  return (
    body.every(
      ({ block, instruction }, index) =>
        block === null &&
        !("target" in instruction && instruction.target > start && instruction.target <= start + index),
    ) &&
    sites.every(
      ({ receiverKinds, resultKinds }) =>
        (receiverKinds & ~Kind.Fixnum) === 0 &&
        (resultKinds & (Kind.Float | Kind.Bignum)) === 0 &&
        receiverKinds & Kind.Small,
    ) &&
    sites.some(({ resultKinds }) => resultKinds & LARGE && resultKinds & Kind.Small)
  );
}
