import type { RHash } from "../object/hash.ts";
import type { Entry } from "../object/method-entry.ts";
import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { CallSite } from "../vm/call-site.ts";
import { callProc } from "../vm/call.ts";
import { dispatchSend } from "../vm/dispatch.ts";
import type { RProc } from "../vm/proc.ts";
import { vm } from "../vm/state.ts";

// What compiled code calls where it knows nothing about the callee.

export function sendDynamically(
  site: CallSite,
  self: Value,
  receiver: Value,
  block: RProc | null,
  depth: number,
  args: Value[],
): Result {
  return dispatchSend(site, self, receiver, args, block, depth);
}

function directEntry(site: CallSite, receiver: Value): Entry | null {
  const body = site.resolve(receiver)?.body;
  return body !== undefined && (body.signature.directCounts & site.countBit) !== 0 ? body.entry : null;
}

/** By the number of arguments. These allocate nothing. */
export const DYNAMIC_SENDS = [
  (site: CallSite, self: Value, receiver: Value, block: RProc | null, depth: number): Result => {
    const entry = directEntry(site, receiver);
    return entry === null ? dispatchSend(site, self, receiver, [], block, depth) : entry(receiver, block, depth);
  },
  (site: CallSite, self: Value, receiver: Value, block: RProc | null, depth: number, a: Value): Result => {
    const entry = directEntry(site, receiver);
    return entry === null ? dispatchSend(site, self, receiver, [a], block, depth) : entry(receiver, block, depth, a);
  },
  (site: CallSite, self: Value, receiver: Value, block: RProc | null, depth: number, a: Value, b: Value): Result => {
    const entry = directEntry(site, receiver);
    return entry === null
      ? dispatchSend(site, self, receiver, [a, b], block, depth)
      : entry(receiver, block, depth, a, b);
  },
] as const;

export function callProcAt(
  proc: RProc | null,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
  depth: number,
): Result {
  vm.depth = depth;
  return callProc(proc, args, keywords, block);
}
