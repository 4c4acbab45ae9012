import { type Collection, reportCollections, watchCollections } from "../../host/collector.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { perVM } from "../../vm/state.ts";

export const gcSettings = perVM<Record<string, Value>>(() => ({
  disabled: false,
  stress: false,
  measure_total_time: true,
}));

/** V8's collections since the program first asked about them. */
class GcTotals {
  count: number = 0;
  majorCount: number = 0;
  compactions: number = 0;
  milliseconds: number = 0;
  freed: number = 0;
  latest: Collection | null = null;
  /** For GC::Profiler. */
  isProfiling: boolean = false;
  profile: Collection[] = [];

  constructor(settings: Readonly<Record<string, Value>>) {
    watchCollections((collection) => {
      this.count++;
      if (collection.isMajor) this.majorCount++;
      if (isTruthy(settings.measure_total_time)) this.milliseconds += collection.milliseconds;
      this.freed += collection.usedBefore - collection.used;
      this.latest = collection;
      if (this.isProfiling) this.profile.push(collection);
    });
  }
}

const totals = perVM(() => new GcTotals(gcSettings()));

export function gcTotals(): GcTotals {
  reportCollections();
  return totals();
}
