import { OPTION_SIZE, type Outcome, type Switch } from "../schedule.ts";

/** A schedule that has yet to be run: its parent's switches and one more. */
export interface Prefix {
  readonly parent: Prefix | null;
  readonly last: Switch | null;
  readonly preemptions: number;
}

/** A state that is forgotten is only searched again. */
const REMEMBERED_STATES = 1 << 19;
const MAX_PREFIXES = 200_000;

export function switchesOf(prefix: Prefix): Switch[] {
  const switches: Switch[] = [];
  for (let link = prefix; link.parent !== null; link = link.parent) switches.push(link.last!);
  return switches.reverse();
}

/**
 * A depth-first search of the schedules with at most so many preemptions, as in Musuvathi and Qadeer, "Iterative
 * Context Bounding for Systematic Testing of Multithreaded Programs". Two runs that reach a state by the same causes,
 * in whatever order, go on alike, so only the one with fewer preemptions is followed.
 */
export class Frontier {
  bound: number = 0;
  /** Whether a higher bound would add anything. */
  omitsCostly: boolean = false;
  /** Whether anything within the bound has been left out. */
  hasGaps: boolean = false;
  private stack: Prefix[] = [];
  private readonly states: Float64Array = new Float64Array(REMEMBERED_STATES);
  private readonly costs: Uint8Array = new Uint8Array(REMEMBERED_STATES);

  get isEmpty(): boolean {
    return this.stack.length === 0;
  }

  restart(bound: number): void {
    this.bound = bound;
    this.omitsCostly = this.hasGaps = false;
    this.stack = [{ parent: null, last: null, preemptions: 0 }];
    this.states.fill(0);
  }

  take(count: number): Prefix[] {
    return this.stack.splice(-count).reverse();
  }

  /** Adds the schedules that part from this one after its last switch. */
  expand(prefix: Prefix, { branches, omits }: Outcome): void {
    this.omitsCostly ||= omits.costly;
    this.hasGaps ||= omits.surplus;
    for (const { thread, step, options } of branches) {
      for (let at = OPTION_SIZE; at < options.length; at += OPTION_SIZE) {
        const preemptions = prefix.preemptions + options[at + 1];
        if (!this.isNew(options[at + 2], preemptions)) continue;
        if (this.stack.length >= MAX_PREFIXES) this.hasGaps = true;
        else this.stack.push({ parent: prefix, last: [thread, step, options[at]], preemptions });
      }
      if (!this.isNew(options[2], prefix.preemptions)) return;
    }
  }

  private isNew(state: number, preemptions: number): boolean {
    const slot = state % REMEMBERED_STATES;
    if (this.states[slot] === state && this.costs[slot] <= preemptions) return false;
    this.states[slot] = state;
    this.costs[slot] = preemptions;
    return true;
  }
}
