import { spanAt } from "../report/spans.ts";
import { duration } from "../report/text.ts";
import type { Lane } from "./lanes.ts";
import { STATE_COLOURS } from "./palette.ts";

/** The stretch of time that is shown, and its width in pixels. */
export interface View {
  from: number;
  to: number;
  width: number;
}

export const FONT = '11px Inter, system-ui, -apple-system, "Segoe UI", sans-serif';
/** Narrower spans are blended into columns. */
const MIN_WIDTH = 1;
const MIN_LABELLED_WIDTH = 36;

export function xOf({ from, to, width }: View, time: number): number {
  return ((time - from) * width) / (to - from);
}

function paintLabel(
  context: CanvasRenderingContext2D,
  text: string,
  colour: string,
  x: number,
  y: number,
  width: number,
): void {
  if (context.measureText(text).width > width - 10) return;
  context.fillStyle =
    colour === STATE_COLOURS.suspended ? "#93a1bd" : colour === STATE_COLOURS.stalled ? "#fff" : "#0b1020";
  context.fillText(text, x + 6, y);
}

/** A pixel that many spans share shows each colour in proportion to its time. */
export function paintLane(
  context: CanvasRenderingContext2D,
  lane: Lane,
  view: View,
  top: number,
  height: number,
): void {
  const { starts, durations } = lane;
  const scale = view.width / (view.to - view.from);
  const colours: string[] = [];
  const shares: number[] = [];
  let column = 0;
  const paintColumn = (): void => {
    const total = shares.reduce((sum, share) => sum + share, 0);
    let y = top;
    shares.forEach((share, index) => {
      if (share === 0) return;
      context.fillStyle = colours[index];
      context.fillRect(column, y, 1, (height * share) / total);
      y += (height * share) / total;
    });
    shares.fill(0);
  };
  for (
    let index = lane.nests ? 0 : spanAt(starts, view.from);
    index < starts.length && starts[index] < view.to;
    index++
  ) {
    const start = (starts[index] - view.from) * scale;
    const left = Math.max(start, 0);
    const width = Math.min(start + durations[index] * scale, view.width) - left;
    if (width < 0) continue;
    const colour = lane.colourAt(index);
    if (width < MIN_WIDTH) {
      if (left >= column + 1) paintColumn();
      column = Math.floor(left);
      let slot = colours.indexOf(colour);
      if (slot < 0) shares[(slot = colours.push(colour) - 1)] = 0;
      shares[slot] += width + 1e-9;
      continue;
    }
    context.fillStyle = colour;
    if (width < 6) {
      context.fillRect(left, top, width, height);
      continue;
    }
    context.beginPath();
    context.roundRect(left, top, width - 1, height, 3);
    context.fill();
    if (width < MIN_LABELLED_WIDTH) continue;
    const text = colour === STATE_COLOURS.stalled ? duration(durations[index]) : lane.textAt(index);
    paintLabel(context, text, colour, left, top + height / 2 + 0.5, width);
  }
  paintColumn();
}

/** Round times about a hundred pixels apart, with their labels. */
export function ticksOf({ from, to, width }: View): [time: number, label: string][] {
  const rough = ((to - from) * 100) / width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough)! * power;
  const [divisor, unit] = step >= 100 && to >= 1000 ? [1000, "s"] : [1, "ms"];
  const digits = Math.max(0, -Math.floor(Math.log10(step / divisor) + 1e-9));
  const ticks: [number, string][] = [];
  for (let index = Math.ceil(from / step); index * step < to; index++)
    ticks.push([index * step, `${((index * step) / divisor).toFixed(digits)} ${unit}`]);
  return ticks;
}
