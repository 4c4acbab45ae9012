import { descriptorNumbered } from "../../host/descriptor/open.ts";
import { writeDirectly } from "../../host/process.ts";
import type { Search } from "../../lab/explore/search/search.ts";

const INTERVAL_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that follows a search, if that is a terminal. */
export class Progress {
  private readonly timer: NodeJS.Timeout | null;

  constructor(search: Search) {
    this.timer = descriptorNumbered(2).isTerminal ? setInterval(() => show(search), INTERVAL_MS) : null;
  }

  say(line: string): void {
    writeDirectly(2, `${this.timer === null ? "" : CLEAR_LINE}${line}\n`);
  }

  end(): void {
    if (this.timer === null) return;
    clearInterval(this.timer);
    writeDirectly(2, CLEAR_LINE);
  }
}

function show({ startedAt, runs, bound, settings }: Search): void {
  const time = `${((Date.now() - startedAt) / 1000).toFixed(1)} of ${settings.timeLimitMs / 1000} s`;
  writeDirectly(2, `${CLEAR_LINE}${time}, ${runs.toLocaleString("en")} schedules, preemptions up to ${bound}`);
}
