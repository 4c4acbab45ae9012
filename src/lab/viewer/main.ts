import type { Recording } from "../format/recording.ts";
import { threadCount, totalStall } from "../report/analysis.ts";
import { findingsOf } from "../report/findings.ts";
import { duration, percent } from "../report/text.ts";
import { describe, worstStall } from "./detail.ts";
import { element } from "./dom.ts";
import { flameCard } from "./flame.ts";
import { blameCard, threadCard } from "./tables.ts";
import { Timeline } from "./timeline.ts";

function masthead(recording: Recording): HTMLElement {
  const { command, ending, duration_ms, quantum_ms, policy, workers, stalls } = recording;
  const figures = {
    elapsed: duration(duration_ms),
    threads: String(threadCount(recording)),
    "GVL held": percent(workers[0]?.busy_ms ?? 0, duration_ms),
    "stalled in all": duration(totalStall(recording)),
    "stall p99": duration(stalls.p99_ms),
  };
  const title = element(
    "div",
    "title",
    element("p", "brand", "rutile profile"),
    element("h1", "", command),
    element("p", "muted", `${ending} · ${quantum_ms} ms quantum · ${policy} policy`),
  );
  const tiles = Object.entries(figures).map(([name, value]) =>
    element("div", name.startsWith("stall") ? "figure bad" : "figure", element("b", "", value), name),
  );
  return element("header", "masthead", title, ...tiles);
}

function findings(recording: Recording): HTMLElement {
  const cards = findingsOf(recording).map(({ title, detail, remedy }) =>
    element("article", "finding", element("h2", "", title), element("p", "", detail), element("p", "muted", remedy)),
  );
  return element("section", "findings", ...cards);
}

function show(recording: Recording): void {
  const detail = Object.assign(element("div", ""), { id: "detail" });
  const timeline = new Timeline(recording, (selection) => detail.replaceChildren(...describe(recording, selection)));
  timeline.root.append(
    detail,
    element("p", "hint", "Click a span to explain it. Scroll to zoom, drag to pan, and double-click to fit."),
  );
  const dropped =
    recording.dropped.length === 0 ? [] : [element("p", "dropped", `Totals are exact. ${recording.dropped.join(" ")}`)];
  document.title = `${recording.command} · rutile profile`;
  document.body.append(
    element(
      "main",
      "",
      masthead(recording),
      findings(recording),
      ...dropped,
      timeline.root,
      flameCard(recording),
      blameCard(recording),
      threadCard(recording),
    ),
  );
  const stall = worstStall(recording);
  if (stall !== null) timeline.select(stall);
  timeline.paint();
}

const data = document.getElementById("recording")!;
data.remove();
show(JSON.parse(data.textContent) as Recording);
