import { type ByteString, flatten, sizeOf } from "./text.ts";

const RUN = 16384;

/** Joins any number of pieces. V8 spends 32 bytes on each until they are copied together, so that is done in runs. */
export class Pieces {
  private runs: ByteString;
  private recent: ByteString = "";

  constructor(start: ByteString) {
    this.runs = start;
  }

  get bytes(): ByteString {
    return this.runs + this.recent;
  }

  add(bytes: ByteString): void {
    if (sizeOf((this.recent += bytes)) > RUN) this.endRun();
  }

  private endRun(): void {
    this.runs += flatten(this.recent);
    this.recent = "";
  }
}
