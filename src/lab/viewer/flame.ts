import type { Recording, StackTimes } from "../format/recording.ts";
import { addTo, ensure } from "../format/tables.ts";
import { displayName, framesOf, largestFirst, placeOf } from "../report/analysis.ts";
import { duration, percent } from "../report/text.ts";
import { button, card, element } from "./dom.ts";

const ROW_HEIGHT = 22;
/** Of the width. */
const MIN_SHARE = 0.002;

const MEASURES: Readonly<Record<string, (times: StackTimes) => number>> = {
  "Running time": (times) => times.running_ms,
  "Wall clock": (times) => times.running_ms + times.stalled_ms + times.suspended_ms,
  "Stalls caused": (times) => times.blame_ms,
};

/** A method or block, under one chain of callers. */
class Call {
  readonly label: string;
  readonly caller: Call | null;
  readonly callees: Map<string, Call> = new Map();
  readonly lines: Map<string, number> = new Map();
  time: number = 0;

  constructor(label: string, caller: Call | null) {
    this.label = label;
    this.caller = caller;
  }
}

function callTree(recording: Recording, profile: readonly StackTimes[], measure: (times: StackTimes) => number): Call {
  const root = new Call("all", null);
  for (const times of profile) {
    const time = measure(times);
    if (time === 0) continue;
    let call = root;
    root.time += time;
    for (const frame of framesOf(recording, times.stack).reverse()) {
      const caller = call;
      call = ensure(caller.callees, `${frame.label} ${frame.path}`, () => new Call(frame.label, caller));
      call.time += time;
      addTo(call.lines, `${placeOf(frame)}  ${frame.source}`, time);
    }
  }
  return root;
}

/** Warm, and the same for a name wherever it appears. */
function colourOf(label: string): string {
  let hash = 7;
  for (let index = 0; index < label.length; index++) hash = (hash * 31 + label.charCodeAt(index)) % 997;
  return `hsl(${14 + (hash % 36)} 92% ${60 + (hash % 5) * 2.5}%)`;
}

function showFlames(graph: HTMLElement, focus: Call): void {
  const boxes = document.createDocumentFragment();
  let rows = 0;
  const box = (call: Call, row: number, left: number, share: number): void => {
    const made = element("div", "flame", `${call.label}  ${duration(call.time)}`);
    const lines = largestFirst(call.lines, (line) => line[1]).slice(0, 5);
    made.title = [made.textContent, ...lines.map(([line, time]) => `${percent(time, call.time)}  ${line}`)].join("\n");
    Object.assign(made.style, {
      top: `${row * ROW_HEIGHT}px`,
      left: `${100 * left}%`,
      width: `${100 * share}%`,
      background: colourOf(call.label),
    });
    made.addEventListener("click", () => showFlames(graph, call));
    boxes.append(made);
    rows = Math.max(rows, row + 1);
  };
  const callers = [];
  for (let call = focus.caller; call !== null; call = call.caller) callers.push(call);
  callers.reverse().forEach((call, row) => box(call, row, 0, 1));
  const pending: [call: Call, row: number, left: number][] = [[focus, callers.length, 0]];
  for (const [call, row, start] of pending) {
    box(call, row, start, call.time / focus.time || 1);
    let left = start;
    for (const callee of largestFirst(call.callees.values(), (other) => other.time)) {
      if (callee.time >= MIN_SHARE * focus.time) pending.push([callee, row + 1, left]);
      left += callee.time / focus.time;
    }
  }
  graph.style.height = `${rows * ROW_HEIGHT}px`;
  graph.replaceChildren(boxes);
}

export function flameCard(recording: Recording): HTMLElement {
  const { threads } = recording;
  const graph = element("div", "flames");
  const chooser = element("select", "", new Option("All threads"));
  chooser.ariaLabel = "Thread";
  for (const thread of threads) chooser.append(new Option(displayName(thread)));
  let measure = Object.keys(MEASURES)[0];
  const update = (chosen: string): void => {
    measure = chosen;
    for (const other of buttons) other.ariaPressed = String(other.textContent === measure);
    const shown = chooser.selectedIndex === 0 ? threads : [threads[chooser.selectedIndex - 1]];
    showFlames(
      graph,
      callTree(
        recording,
        shown.flatMap((thread) => thread.profile),
        MEASURES[measure],
      ),
    );
  };
  const buttons = Object.keys(MEASURES).map((name) => button(name, () => update(name)));
  chooser.addEventListener("change", () => update(measure));
  update(measure);
  return card("flame", "Flame graph", [chooser, ...buttons], element("div", "scrolls", graph));
}
