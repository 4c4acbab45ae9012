import { RUNNING, type Recording, type ThreadRecord, type Track, emptyTrack } from "../format/recording.ts";
import { ensure } from "../format/tables.ts";
import { displayName } from "../report/analysis.ts";
import { stateOf } from "../report/spans.ts";
import { PAUSE_COLOURS, STATE_COLOURS, mutedColour, seriesColour } from "./palette.ts";

/** One span of the recording. */
export interface Selection {
  readonly kind: "states" | "fibers" | "spans" | "pauses";
  readonly thread: ThreadRecord | null;
  readonly track: Track;
  readonly index: number;
}

/** One row of the timeline. */
export interface Lane {
  readonly name: string;
  readonly style: "ractor" | "holder" | "thread" | "minor";
  readonly colour: string | null;
  readonly starts: readonly number[];
  readonly durations: readonly number[];
  /** Whether one span may contain others. */
  readonly nests: boolean;
  colourAt(index: number): string;
  textAt(index: number): string;
  selectionAt(index: number): Selection;
}

export const LANE_HEIGHTS: Readonly<Record<Lane["style"], number>> = { ractor: 28, holder: 34, thread: 26, minor: 18 };

function trackLane(
  { labels }: Recording,
  name: string,
  kind: Selection["kind"],
  thread: ThreadRecord | null,
  track: Track,
  colours: readonly string[],
): Lane {
  return {
    name,
    style: kind === "states" ? "thread" : "minor",
    colour: null,
    starts: track.start_ms,
    durations: track.duration_ms,
    nests: kind === "spans",
    colourAt: (index) => colours[track.label[index]],
    textAt: (index) => (labels[track.label[index]] === RUNNING ? "" : labels[track.label[index]]),
    selectionAt: (index) => ({ kind, thread, track, index }),
  };
}

const MAX_SPAN_ROWS = 6;

/** Puts each span in the first row that is free. The last row takes the rest, over one another. */
function rowsOf(track: Track): Track[] {
  const rows: { readonly track: Track; end: number }[] = [];
  const columns = Object.keys(emptyTrack()) as (keyof Track)[];
  track.start_ms.forEach((start, at) => {
    let row = rows.find(({ end }) => end <= start) ?? rows.at(MAX_SPAN_ROWS - 1);
    if (row === undefined) rows.push((row = { track: emptyTrack(), end: 0 }));
    row.end = Math.max(row.end, start + track.duration_ms[at]);
    for (const column of columns) row.track[column].push(track[column][at]);
  });
  return rows.map((row) => row.track);
}

/** The turns of all these threads in one row. */
function holderLane({ threads, labels }: Recording, members: readonly number[]): Lane {
  const running = labels.indexOf(RUNNING);
  const turns: { owner: number; index: number; start: number }[] = [];
  for (const owner of members) {
    const { label, start_ms } = threads[owner].timeline.states;
    for (let index = 0; index < label.length; index++)
      if (label[index] === running) turns.push({ owner, index, start: start_ms[index] });
  }
  turns.sort((left, right) => left.start - right.start);
  return {
    name: "GVL holder",
    style: "holder",
    colour: null,
    starts: turns.map((turn) => turn.start),
    durations: turns.map(({ owner, index }) => threads[owner].timeline.states.duration_ms[index]),
    nests: false,
    colourAt: (at) => seriesColour(turns[at].owner),
    textAt: (at) => threads[turns[at].owner].name,
    selectionAt(at: number): Selection {
      const thread = threads[turns[at].owner];
      return { kind: "states", thread, track: thread.timeline.states, index: turns[at].index };
    },
  };
}

/** For each Ractor a heading, its GVL's holder and its threads. A worker's pauses follow its last Ractor. */
export function lanesOf(recording: Recording): Lane[] {
  const { labels, threads, workers } = recording;
  const stateColours = labels.map((label) => STATE_COLOURS[stateOf(label)]);
  const otherColours = labels.map((label, index) =>
    Object.hasOwn(PAUSE_COLOURS, label) ? PAUSE_COLOURS[label]! : mutedColour(index),
  );
  return workers.flatMap(({ pauses }, worker) => {
    const ractors = new Map<string, number[]>();
    threads.forEach(
      (thread, index) => thread.worker === worker && ensure(ractors, thread.ractor, () => []).push(index),
    );
    const lanes: Lane[] = [];
    for (const [ractor, members] of ractors) {
      const name = `Ractor ${ractor}${worker === 0 ? "" : ` · worker ${worker}`}`;
      lanes.push({ ...holderLane(recording, []), name, style: "ractor" }, holderLane(recording, members));
      for (const index of members) {
        const thread = threads[index];
        const states = trackLane(
          recording,
          displayName(thread),
          "states",
          thread,
          thread.timeline.states,
          stateColours,
        );
        lanes.push({ ...states, colour: seriesColour(index) });
        const { spans, fibers } = thread.timeline;
        for (const row of rowsOf(spans)) lanes.push(trackLane(recording, "spans", "spans", thread, row, otherColours));
        if (fibers.label.length > 0) lanes.push(trackLane(recording, "fibers", "fibers", thread, fibers, otherColours));
      }
    }
    if (pauses.label.length > 0)
      lanes.push(trackLane(recording, "GC and JIT pauses", "pauses", null, pauses, otherColours));
    return lanes;
  });
}
