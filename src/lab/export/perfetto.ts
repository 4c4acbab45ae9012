import { NONE, type Recording, type Track } from "../format/recording.ts";
import { Interner } from "../format/tables.ts";
import { displayName, innermostFrame, placeOf } from "../report/analysis.ts";
import { stateOf, wakerName } from "../report/spans.ts";

const TICKS_PER_MICROSECOND = 10;

function toTicks(milliseconds: number): number {
  return Math.round(milliseconds * 1000 * TICKS_PER_MICROSECOND);
}

/** Chrome's Trace Event format, with a process for each Ractor. It comes in pieces, since it can outgrow a string. */
export function* toPerfetto(recording: Recording): Generator<string> {
  const { labels } = recording;
  const processes = new Interner<string>();
  let lastTrack = 0;
  const event = (fields: object): string => `,\n${JSON.stringify(fields)}`;
  const metadata = (name: string, pid: number, tid: number, args: object): string =>
    event({ name, cat: "__metadata", ph: "M", ts: 0, pid, tid, args });

  function* slices(process: string, name: string, cat: string, track: Track): Generator<string> {
    if (track.label.length === 0) return;
    const pid = processes.indexOf(process, process) + 1;
    // Perfetto takes a thread whose id is a process's for that process's main thread, so the ids stay apart.
    const tid = 1_000_000 + ++lastTrack;
    yield metadata("thread_name", pid, tid, { name });
    const openEnds: number[] = [];
    for (const [index, start] of track.start_ms.entries()) {
      const label = labels[track.label[index]];
      const frame = track.stack[index] === NONE ? null : innermostFrame(recording, track.stack[index]);
      const isSuspension = cat === "state" && stateOf(label) === "suspended";
      const slice = {
        name: isSuspension ? `suspended: ${label}` : cat === "sample" && frame !== null ? frame.label : label,
        cat,
        pid,
        tid,
        args: {
          at: frame === null ? undefined : placeOf(frame),
          ended_by: isSuspension ? wakerName(recording, track.waker[index]) : undefined,
        },
      };
      const [from, to] = [start, start + track.duration_ms[index]].map(toTicks);
      const ts = from / TICKS_PER_MICROSECOND;
      while (openEnds.length > 0 && openEnds.at(-1)! <= from) openEnds.pop();
      // A thread's slices must nest. The spans of its fibers need not, and those become asynchronous.
      if (cat === "span" && to > (openEnds.at(-1) ?? Infinity)) {
        const id2 = { local: `${tid}.${index}` };
        yield event({ ...slice, ph: "b", id2, ts });
        yield event({ ...slice, ph: "e", id2, ts: to / TICKS_PER_MICROSECOND });
      } else {
        openEnds.push(to);
        yield event({ ...slice, ph: "X", ts, dur: (to - from) / TICKS_PER_MICROSECOND });
      }
    }
  }

  const { command, ending, started_at } = recording;
  yield `{"displayTimeUnit":"ms","otherData":${JSON.stringify({ command, ending, started_at })},"traceEvents":[\n`;
  yield metadata("process_sort_index", 1, 0, { sort_index: 0 }).slice(2);
  for (const thread of recording.threads) {
    const [process, name] = [`Ractor ${thread.ractor}`, displayName(thread)];
    const { states, samples, fibers, spans } = thread.timeline;
    yield* slices(process, name, "state", states);
    yield* slices(process, `${name}: samples`, "sample", samples);
    yield* slices(process, `${name}: fibers`, "fiber", fibers);
    yield* slices(process, `${name}: spans`, "span", spans);
  }
  for (const [index, { pauses }] of recording.workers.entries())
    yield* slices("Pauses", `worker ${index}`, "pause", pauses);
  for (const [index, name] of processes.items.entries()) yield metadata("process_name", index + 1, 0, { name });
  yield "\n]}\n";
}
