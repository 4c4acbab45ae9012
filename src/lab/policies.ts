import type { Deque } from "../scheduler/deque.ts";
import { CRubyPolicy, type Policy } from "../scheduler/policy.ts";
import type { RThread } from "../scheduler/thread.ts";

export const POLICIES = ["cruby", "io", "boost"] as const;
export type PolicyName = (typeof POLICIES)[number];

/** After this many in a row the longest waiter has a turn, so that threads which wake each other starve nobody. */
const MAX_BOOSTS = 16;

/** A thread keeps its Wait until it has run again. */
function indexOfWoken(ready: Deque<RThread>): number {
  return ready.toArray().findIndex((thread) => thread.wait !== null);
}

/** A thread that wakes goes before those that were preempted, and takes the GVL at its holder's next poll. */
class BoostPolicy extends CRubyPolicy {
  private boosts: number = 0;

  override next(ready: Deque<RThread>): RThread {
    const index = ready.first.wait === null && this.boosts < MAX_BOOSTS ? Math.max(indexOfWoken(ready), 0) : 0;
    this.boosts = index > 0 ? this.boosts + 1 : 0;
    return ready.take(index);
  }

  override preempts(ready: Deque<RThread>): boolean {
    return indexOfWoken(ready) >= 0;
  }
}

/** Without a quantum, it has CRuby's. */
export function createPolicy(name: PolicyName, quantumMs: number | undefined): Policy {
  const policy = name === "boost" ? new BoostPolicy() : new CRubyPolicy();
  policy.yieldsOnIo = name === "io";
  policy.timeslice = quantumMs ?? policy.timeslice;
  return policy;
}

export function policyName(policy: Policy): PolicyName {
  return policy instanceof BoostPolicy ? "boost" : policy.yieldsOnIo ? "io" : "cruby";
}
