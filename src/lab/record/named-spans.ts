import type { PartSpan } from "../format/part.ts";
import type { Totals } from "../format/recording.ts";
import { ensure } from "../format/tables.ts";
import { Distribution } from "./distribution.ts";

export const MAX_SPAN_NAMES = 256;
const OTHERS = "other spans";

class SpanAccount {
  readonly totals: Totals = { running_ms: 0, stalled_ms: 0, suspended_ms: 0 };
  readonly duration: Distribution = new Distribution();
  readonly stall: Distribution = new Distribution();
}

/** The totals of `Rutile.span` blocks, by name. */
export class NamedSpans {
  private readonly byName: Map<string, SpanAccount> = new Map();

  get isFull(): boolean {
    return this.byName.size > MAX_SPAN_NAMES;
  }

  /** Takes the thread's totals at both ends, and gives the name that the span is counted under. */
  add(name: string, before: Totals, after: Totals): string {
    if (this.byName.size >= MAX_SPAN_NAMES && !this.byName.has(name)) name = OTHERS;
    const { totals, duration, stall } = ensure(this.byName, name, () => new SpanAccount());
    let elapsed = 0;
    for (const state of ["running_ms", "stalled_ms", "suspended_ms"] as const) {
      totals[state] += after[state] - before[state];
      elapsed += after[state] - before[state];
    }
    duration.add(elapsed);
    stall.add(after.stalled_ms - before.stalled_ms);
    return name;
  }

  records(): PartSpan[] {
    return Array.from(this.byName, ([name, { totals, duration, stall }]) => ({
      name,
      ...totals,
      duration: duration.histogram(),
      stall: stall.histogram(),
    }));
  }
}
