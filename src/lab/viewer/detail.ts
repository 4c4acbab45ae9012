import type { Recording, ThreadRecord } from "../format/recording.ts";
import { framesOf, holdersByLine, placeOf } from "../report/analysis.ts";
import { holdersDuring, runningStacks, stateOf, wakerName } from "../report/spans.ts";
import { duration } from "../report/text.ts";
import { type Content, element } from "./dom.ts";
import type { Selection } from "./lanes.ts";
import { holderTable } from "./tables.ts";

const MAX_HOLDERS = 8;
const MAX_FRAMES = 12;

function backtrace(recording: Recording, stack: number): HTMLElement {
  const lines = framesOf(recording, stack)
    .slice(0, MAX_FRAMES)
    .map((frame) =>
      element(
        "li",
        "",
        element("span", "place", placeOf(frame)),
        element("span", "muted", frame.label),
        element("code", "", frame.source),
      ),
    );
  return element("ol", "backtrace", ...lines);
}

function ownLines(recording: Recording, thread: ThreadRecord, from: number, to: number): HTMLElement {
  const stacks = Array.from(
    runningStacks(recording, thread, from, to),
    ([stack, start, end]): [ThreadRecord, number, number] => [thread, stack, end - start],
  );
  return holderTable(recording, "Ran", holdersByLine(recording, stacks), MAX_HOLDERS);
}

/** What a click on a span shows. */
export function describe(recording: Recording, { kind, thread, track, index }: Selection): Content[] {
  const label = recording.labels[track.label[index]];
  const from = track.start_ms[index];
  const to = from + track.duration_ms[index];
  const length = duration(to - from);
  const heading = (text: string, note: string = ""): HTMLElement =>
    element("h3", "", text, element("span", "muted", `${note}at ${duration(from)}`));
  if (thread === null) return [heading(`${label.toUpperCase()} paused the worker for ${length}`)];
  if (kind !== "states")
    return [heading(`${label} took ${length} on ${thread.name}`), ownLines(recording, thread, from, to)];
  const state = stateOf(label);
  if (state === "running")
    return [heading(`${thread.name} held the GVL for ${length}`), ownLines(recording, thread, from, to)];
  if (state === "suspended") {
    const note = `ended by ${wakerName(recording, track.waker[index])}, `;
    return [
      heading(`${thread.name} was suspended for ${length} (${label})`, note),
      backtrace(recording, track.stack[index]),
    ];
  }
  const [frame] = framesOf(recording, track.stack[index]);
  const holders = holdersDuring(recording, thread, from, to);
  return [
    heading(
      `${thread.name} waited ${length} for the GVL`,
      frame.line === 0 ? "" : `in ${frame.label}, ${placeOf(frame)}, `,
    ),
    holders.length > 0
      ? holderTable(recording, "Held it", holders, MAX_HOLDERS)
      : element("p", "muted", "No recorded turn overlaps this stall."),
  ];
}

/** The stall that the page opens on: the longest that followed a wake-up, or else the longest. */
export function worstStall({ threads, labels }: Recording): Selection | null {
  const states = labels.map(stateOf);
  let worst: Selection | null = null;
  let highest = 0;
  for (const thread of threads) {
    const track = thread.timeline.states;
    track.label.forEach((label, index) => {
      const woke = states[track.label[index - 1]] === "suspended" && labels[track.label[index - 1]] !== "join";
      const score = states[label] === "stalled" ? track.duration_ms[index] * (woke ? 10 : 1) : 0;
      if (score > highest) [worst, highest] = [{ kind: "states", thread, track, index }, score];
    });
  }
  return worst;
}
