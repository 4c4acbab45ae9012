import type { Stint } from "../schedule.ts";
import type { Actor } from "./actor.ts";
import { type Choice, Chooser, Occasion } from "./chooser.ts";

/** Keeps to a list of stints as nearly as the run allows. Shrinking edits the list, and so moves whole pieces of work. */
export class Imitator extends Chooser {
  private readonly waiting: Stint[];
  /** Where the running thread is to be preempted. */
  private until: number;

  constructor(stints: readonly Stint[]) {
    super();
    this.waiting = stints.slice();
    this.until = stints[0]?.thread === 0 ? this.waiting.shift()!.until : Infinity;
  }

  override insists({ points }: Actor): boolean {
    return points >= this.until;
  }

  protected override pick({ actor, occasion, options }: Choice): Actor {
    if (occasion === Occasion.Point && !this.insists(actor)) return actor;
    for (const [index, { thread, until, firesTimer }] of this.waiting.entries()) {
      const next = options.find(
        ({ id, isBlocked, points }) => id === thread && (firesTimer || !isBlocked) && points < until,
      );
      if (next === undefined) continue;
      this.waiting.splice(index, 1);
      this.until = until;
      return next;
    }
    this.until = Infinity;
    return options[0];
  }
}
