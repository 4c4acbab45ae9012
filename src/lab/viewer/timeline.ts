import type { Recording } from "../format/recording.ts";
import { spanAt } from "../report/spans.ts";
import { duration } from "../report/text.ts";
import { button, card, element, swatch } from "./dom.ts";
import { LANE_HEIGHTS, type Lane, type Selection, lanesOf } from "./lanes.ts";
import { FONT, type View, paintLane, ticksOf, xOf } from "./paint.ts";
import { PAUSE_COLOURS, STATE_COLOURS } from "./palette.ts";

const AXIS_HEIGHT = 24;
const MAX_HEIGHT = 560;
const MIN_WINDOW_MS = 0.002;
/** How far from a span, in pixels, a click still picks it. */
const SLACK = 2;

/** The zoomable lanes. Their names are elements, and their spans are on one canvas that stays put as they scroll. */
export class Timeline {
  readonly root: HTMLElement;
  private readonly lanes: Lane[];
  private readonly tops: number[] = [];
  private readonly end: number;
  private readonly view: View;
  private readonly canvas: HTMLCanvasElement = element("canvas", "");
  private readonly scroller: HTMLElement;
  private readonly range: HTMLElement = element("span", "range");
  private readonly onSelect: (selection: Selection) => void;
  private selection: Selection | null = null;
  private isDirty: boolean = false;

  constructor(recording: Recording, onSelect: (selection: Selection) => void) {
    this.lanes = lanesOf(recording);
    this.end = Math.max(recording.duration_ms, MIN_WINDOW_MS);
    this.view = { from: 0, to: this.end, width: 1 };
    this.onSelect = onSelect;
    const names = element("div", "names");
    let height = AXIS_HEIGHT;
    for (const { name, style, colour } of this.lanes) {
      const label = element("div", `lane ${style}`, ...(colour === null ? [] : [swatch(colour)]), name);
      label.title = name;
      label.style.height = label.style.lineHeight = `${LANE_HEIGHTS[style]}px`;
      names.append(label);
      this.tops.push(height);
      height += LANE_HEIGHTS[style];
    }
    names.style.paddingTop = `${AXIS_HEIGHT}px`;
    this.scroller = element("div", "lanes", names, this.canvas);
    this.scroller.style.height = this.canvas.style.height = `${Math.min(height, MAX_HEIGHT)}px`;
    const legend = Object.entries({ ...STATE_COLOURS, GC: PAUSE_COLOURS.gc!, JIT: PAUSE_COLOURS.jit! }).map(
      ([name, colour]) => element("span", "key", swatch(colour), name),
    );
    const buttons = [
      button("−", () => this.zoom(2, 0.5)),
      button("+", () => this.zoom(0.5, 0.5)),
      button("All", () => this.show(0, this.end)),
    ];
    this.root = card("timeline", "Timeline", [...legend, this.range, ...buttons], this.scroller);
    this.listen();
  }

  select(selection: Selection): void {
    this.selection = selection;
    this.onSelect(selection);
    this.invalidate();
  }

  show(from: number, to: number): void {
    const length = Math.min(Math.max(to - from, MIN_WINDOW_MS), this.end);
    this.view.from = Math.min(Math.max(from, 0), this.end - length);
    this.view.to = this.view.from + length;
    this.invalidate();
  }

  paint(): void {
    const { canvas, view, lanes, tops } = this;
    const height = canvas.clientHeight;
    view.width = Math.max(canvas.clientWidth, 1);
    canvas.width = view.width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d")!;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = FONT;
    context.textBaseline = "middle";
    const ticks = ticksOf(view);
    context.fillStyle = "#1c2540";
    for (const [time] of ticks) context.fillRect(Math.round(xOf(view, time)), 0, 1, height);
    lanes.forEach((lane, index) => {
      const top = tops[index] - this.scroller.scrollTop;
      if (top < height && top + LANE_HEIGHTS[lane.style] > 0)
        paintLane(context, lane, view, top + 2, LANE_HEIGHTS[lane.style] - 4);
    });
    this.paintSelection(context, height);
    context.clearRect(0, 0, view.width, AXIS_HEIGHT);
    context.fillStyle = "#8593b0";
    for (const [time, label] of ticks) context.fillText(label, xOf(view, time), AXIS_HEIGHT / 2);
    this.range.textContent = `${duration(view.to - view.from)} shown`;
  }

  /** A band down all the lanes, so that the holders above and below stand out. */
  private paintSelection(context: CanvasRenderingContext2D, height: number): void {
    if (this.selection === null) return;
    const { track, index } = this.selection;
    const left = Math.max(xOf(this.view, track.start_ms[index]), -5);
    const width =
      Math.min(xOf(this.view, track.start_ms[index] + track.duration_ms[index]), this.view.width + 5) - left;
    if (width < 0) return;
    context.fillStyle = "#ffffff1c";
    context.fillRect(left, 0, Math.max(width, 1), height);
    const row = this.lanes.findIndex((lane) => lane.starts === track.start_ms);
    context.strokeStyle = "#fff";
    context.lineWidth = 2;
    context.strokeRect(
      left,
      this.tops[row] - this.scroller.scrollTop + 1,
      width,
      LANE_HEIGHTS[this.lanes[row].style] - 2,
    );
  }

  private invalidate(): void {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      this.paint();
    });
  }

  /** `anchor` is the share of the width that stays where it is. */
  private zoom(factor: number, anchor: number): void {
    const { from, to } = this.view;
    const length = Math.max((to - from) * factor, MIN_WINDOW_MS);
    const start = from + anchor * (to - from - length);
    this.show(start, start + length);
  }

  private pan(pixels: number): void {
    const { from, to, width } = this.view;
    const shift = (pixels * (to - from)) / width;
    this.show(from + shift, to + shift);
  }

  private spanUnder({ offsetX, offsetY }: MouseEvent): Selection | null {
    const lane = offsetY < AXIS_HEIGHT ? undefined : this.lanes[spanAt(this.tops, offsetY + this.scroller.scrollTop)];
    if (lane === undefined || lane.starts.length === 0) return null;
    const pixel = (this.view.to - this.view.from) / this.view.width;
    const time = this.view.from + offsetX * pixel;
    const { starts, durations } = lane;
    const covers = (index: number): boolean =>
      starts[index] - SLACK * pixel <= time && time <= starts[index] + durations[index] + SLACK * pixel;
    let index = spanAt(starts, time);
    while (lane.nests && index > 0 && !covers(index)) index--;
    return covers(index) ? lane.selectionAt(index) : covers(index + 1) ? lane.selectionAt(index + 1) : null;
  }

  private listen(): void {
    const { canvas } = this;
    let dragged = 0;
    new ResizeObserver(() => this.invalidate()).observe(canvas);
    this.scroller.addEventListener("scroll", () => this.invalidate());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX);
      else this.zoom(Math.exp(event.deltaY / 300), event.offsetX / this.view.width);
    });
    canvas.addEventListener("pointerdown", (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0) {
        canvas.style.cursor = this.spanUnder(event) === null ? "grab" : "pointer";
        return;
      }
      dragged += Math.abs(event.movementX);
      this.pan(-event.movementX);
    });
    canvas.addEventListener("click", (event) => {
      const selection = dragged > SLACK ? null : this.spanUnder(event);
      if (selection !== null) this.select(selection);
    });
    canvas.addEventListener("dblclick", (event) => {
      const { track, index } = this.spanUnder(event) ?? {};
      if (track === undefined) return;
      const [start, length] = [track.start_ms[index!], track.duration_ms[index!]];
      this.show(start - length / 2, start + length * 1.5);
    });
  }
}
