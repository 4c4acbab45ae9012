import { type CallSite, Kind } from "../vm/call-site.ts";
import type { Code } from "../vm/code.ts";
import type { Op } from "../vm/op.ts";

/** The method is copied from each place where a number can grow. */
const MAX_METHOD_SIZE = 60;

function isArithmetic({ receiverKinds, resultKinds }: CallSite): boolean {
  return (
    receiverKinds !== 0 && (receiverKinds & ~Kind.Fixnum) === 0 && (resultKinds & (Kind.Float | Kind.Bignum)) === 0
  );
}

function hasGrownLate({ wasNarrow, resultKinds }: CallSite): boolean {
  return wasNarrow && (resultKinds & (Kind.Unsigned | Kind.Wide)) !== 0;
}

/**
 * Whether an innermost loop of plain arithmetic ran on small Integers for a long time before it met a large one. V8 would
 * then count in floating point, at half the speed. So the loop gets a 32-bit copy, which it leaves when a number outgrows that.
 */
export function isMostlyNarrow({ ops }: Code, start: number, end: number): boolean {
  if (ops.length > MAX_METHOD_SIZE) return false;
  const body = ops.slice(start, end + 1);
  const sites = body.flatMap(({ site }) => site ?? []);
  const opensLoop = ({ block, instruction }: Op, index: number): boolean =>
    block !== null || ("target" in instruction && instruction.target > start && instruction.target <= start + index);
  return sites.some(hasGrownLate) && sites.every(isArithmetic) && !body.some(opensLoop);
}
