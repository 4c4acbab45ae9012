import type { Recording } from "../format/recording.ts";
import { type Holder, displayName, gvlHolders, largestFirst, lockReports, placeOf, sumOf } from "../report/analysis.ts";
import { counted, duration, percent } from "../report/text.ts";
import { bar, card, element, swatch, table } from "./dom.ts";
import { STATE_COLOURS, seriesColour } from "./palette.ts";

const MAX_HOLDERS = 30;
const MIN_SHARE = 0.001;
const MAX_LOCKS = 10;
const MAX_THREADS = 1000;

export function holderTable(
  { threads }: Recording,
  heading: string,
  holders: readonly Holder[],
  limit: number,
): HTMLElement {
  const total = sumOf(holders, (holder) => holder.blame_ms);
  const rows = holders
    .slice(0, limit)
    .filter((holder) => holder.blame_ms >= MIN_SHARE * total)
    .map((holder) => {
      const colour = seriesColour(threads.findIndex((thread) => thread.name === holder.thread));
      return [
        element("span", "", swatch(colour), holder.thread),
        duration(holder.blame_ms),
        percent(holder.blame_ms, total),
        bar([[holder.blame_ms / total, colour]]),
        Object.assign(element("span", "place", placeOf(holder)), { title: holder.path }),
        element("span", "muted", holder.line === 0 ? "" : holder.label),
        element("code", "", holder.source),
      ];
    });
  return table(["Holder", `>${heading}`, ">Share", "", "Line", "In", "Source"], rows);
}

export function blameCard(recording: Recording): HTMLElement {
  const holders = gvlHolders(recording);
  const body =
    holders.length === 0
      ? element("p", "muted", "No thread kept another waiting.")
      : holderTable(recording, "Stalls caused", holders, MAX_HOLDERS);
  const locks = lockReports(recording)
    .slice(0, MAX_LOCKS)
    .flatMap(({ name, waits, wait_ms, max_wait_ms, holders: lockHolders }) => [
      element(
        "h3",
        "",
        name,
        element(
          "span",
          "muted",
          `${counted(waits, "wait")}, ${duration(wait_ms)} in all, longest ${duration(max_wait_ms)}`,
        ),
      ),
      holderTable(recording, "Waits caused", lockHolders, 5),
    ]);
  return card("blame", "Blame", [], element("h3", "", "GVL"), body, ...locks);
}

function largestOf(times: Record<string, number>): string {
  const total = sumOf(Object.values(times), (time) => time);
  return largestFirst(Object.entries(times), (entry) => entry[1])
    .slice(0, 2)
    .filter((entry) => entry[1] >= 0.05 * total)
    .map(([name, time]) => `${name} ${percent(time, total)}`)
    .join(", ");
}

export function threadCard({ threads, spans }: Recording): HTMLElement {
  const rows = threads
    .slice(0, MAX_THREADS)
    .map((thread, index) => [
      element("span", "", swatch(seriesColour(index)), displayName(thread)),
      bar(
        (["running", "stalled", "suspended"] as const).map((state) => [
          thread[`${state}_ms`] / thread.lifetime_ms,
          STATE_COLOURS[state],
        ]),
      ),
      ...[thread.running_ms, thread.stalled_ms, thread.suspended_ms, thread.stalls.median_ms, thread.stalls.p99_ms].map(
        duration,
      ),
      largestOf(thread.stalled_by),
      largestOf(thread.suspended_by),
    ]);
  const times = [">Running", ">Stalled", ">Suspended"];
  const tables = [table(["Thread", "", ...times, ">Stall p50", ">p99", "Stalled by", "Suspended for"], rows)];
  if (spans.length > 0) {
    const spanRows = spans.map(({ name, duration: whole, stall, running_ms, stalled_ms, suspended_ms }) => [
      name,
      String(whole.count),
      ...[running_ms, stalled_ms, suspended_ms, whole.median_ms, whole.p99_ms, stall.median_ms, stall.p99_ms].map(
        duration,
      ),
    ]);
    tables.push(table(["Span", ">Count", ...times, ">Time p50", ">p99", ">Stall p50", ">p99"], spanRows));
  }
  return card("threads", "Threads", [], ...tables);
}
