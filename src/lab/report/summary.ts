import type { Recording, ThreadRecord } from "../format/recording.ts";
import {
  type Holder,
  displayName,
  gvlHolders,
  holdersByLine,
  largestFirst,
  lockReports,
  placeOf,
  sumOf,
  threadCount,
  totalStall,
  worstBlocker,
} from "./analysis.ts";
import { findingsOf } from "./findings.ts";
import { counted, duration, joinLines, percent, shortened, table, wrapped } from "./text.ts";

const WIDTH = 100;
const NAME_WIDTH = 24;
const MAX_THREAD_ROWS = 16;
const MAX_ROWS = 3;

function headline(recording: Recording): string[] {
  const { command, ending, duration_ms, workers, quantum_ms, policy } = recording;
  const ractors = new Set(recording.threads.map((thread) => thread.ractor)).size;
  const facts = [
    counted(threadCount(recording), "thread") + (ractors > 1 ? ` on ${counted(workers.length, "worker")}` : ""),
    `${ractors > 1 ? "main " : ""}GVL held ${percent(workers[0]?.busy_ms ?? 0, duration_ms)}`,
    `contended ${percent(workers[0]?.contended_ms ?? 0, duration_ms)}`,
    `GC ${duration(sumOf(workers, (worker) => worker.gc_ms))}`,
    `JIT ${duration(sumOf(workers, (worker) => worker.jit_ms))}`,
    `quantum ${quantum_ms} ms${policy === "cruby" ? "" : ` (${policy})`}`,
  ];
  return [`Profile of ${shortened(command, 60)}: ${duration(duration_ms)}, ${ending}`, facts.join(", ")];
}

function threadRow(thread: ThreadRecord): string[] {
  const { running_ms, stalled_ms, suspended_ms, stalls } = thread;
  const times = [running_ms, stalled_ms, suspended_ms, stalls.median_ms, stalls.p99_ms].map(duration);
  return [shortened(displayName(thread), NAME_WIDTH), ...times, shortened(worstBlocker(thread)?.[0] ?? "", NAME_WIDTH)];
}

function threadTable({ threads }: Recording): string[] {
  const room = threads.length > MAX_THREAD_ROWS ? MAX_THREAD_ROWS - 1 : MAX_THREAD_ROWS;
  const ranked = largestFirst(threads, (thread) => thread.running_ms + thread.stalled_ms);
  const shown = new Set(ranked.slice(0, room));
  const rest = ranked.slice(room);
  const rows = threads.filter((thread) => shown.has(thread)).map(threadRow);
  if (rest.length > 0) {
    const totals = (["running_ms", "stalled_ms", "suspended_ms"] as const).map((state) =>
      sumOf(rest, (thread) => thread[state]),
    );
    rows.push([`${sumOf(rest, (thread) => thread.count)} more`, ...totals.map(duration), "", "", ""]);
  }
  return table(
    [["Thread", "Running", "Stalled", "Suspended", "Stall p50", "p99", "Mostly behind"], ...rows],
    "lrrrrrl",
  );
}

function holderTable(title: string, holders: readonly Holder[]): string[] {
  if (holders.length === 0) return [];
  const total = sumOf(holders, (holder) => holder.blame_ms);
  const rows = holders
    .slice(0, MAX_ROWS)
    .map((holder) => [
      duration(holder.blame_ms),
      percent(holder.blame_ms, total),
      shortened(holder.thread, NAME_WIDTH),
      placeOf(holder),
      holder.source,
    ]);
  return [title, ...table(rows, "rrlll").map((row) => shortened(`  ${row}`, WIDTH))];
}

/** With next to no waiting, where the running time went says more. */
function holders(recording: Recording): string[] {
  if (totalStall(recording) >= 0.01 * recording.duration_ms) {
    return holderTable("Top GVL holders, by the stalls that they caused", gvlHolders(recording));
  }
  const running = recording.threads.flatMap((thread) =>
    thread.profile.map((times): [ThreadRecord, number, number] => [thread, times.stack, times.running_ms]),
  );
  return holderTable("Top GVL holders, by running time", holdersByLine(recording, running));
}

function lockTable(recording: Recording): string[] {
  const locks = lockReports(recording).slice(0, MAX_ROWS);
  const rows = locks.map(({ name, wait_ms, max_wait_ms, holders: [holder] }) => [
    name,
    duration(wait_ms),
    duration(max_wait_ms),
    holder === undefined ? "" : `${shortened(holder.thread, NAME_WIDTH)} at ${placeOf(holder)}`,
  ]);
  return rows.length === 0 ? [] : table([["Lock", "Waited", "Longest", "Mostly held by"], ...rows], "lrrl");
}

function spanTable({ spans }: Recording): string[] {
  const rows = largestFirst(spans, (span) => span.stalled_ms)
    .slice(0, MAX_ROWS)
    .map(({ name, duration: whole, stall }) => [
      shortened(name, NAME_WIDTH),
      String(whole.count),
      ...[whole.median_ms, whole.p99_ms, stall.median_ms, stall.p99_ms].map(duration),
    ]);
  return rows.length === 0 ? [] : table([["Span", "Count", "Time p50", "p99", "Stall p50", "p99"], ...rows], "l");
}

function findings(recording: Recording): string[] {
  const lines = findingsOf(recording).flatMap(({ title, detail, remedy }) =>
    wrapped(`${title}: ${detail} ${remedy}`, WIDTH, "  "),
  );
  return lines.length > 0 ? lines : ["No convoy, saturated GVL or contended lock was found."];
}

export function summarize(recording: Recording): string {
  const sections = [headline, threadTable, holders, lockTable, spanTable, findings].map((section) =>
    section(recording),
  );
  if (recording.dropped.length > 0)
    sections.push(wrapped(`Totals are exact. ${recording.dropped.join(" ")}`, WIDTH, ""));
  return sections
    .filter((lines) => lines.length > 0)
    .map(joinLines)
    .join("\n");
}
