import { type ByteString, sliceOf } from "../encoding/text.ts";

/** Finds again, in more detail, a match that V8 found. */
export interface Rematcher {
  textsAt(subject: ByteString, start: number): readonly (ByteString | undefined)[];
  offsetsAt(subject: ByteString, start: number): readonly number[];
}

/**
 * A successful match, in byte offsets. V8 is several times slower when asked for the offsets of groups,
 * and few programs want them, so a match holds what came cheaply and fetches the rest on demand.
 */
export class Match {
  constructor(
    readonly subject: ByteString,
    readonly start: number,
    readonly end: number,
    private texts: readonly (ByteString | undefined)[] | null,
    private offsets: readonly number[] | null,
    private readonly rematcher: Rematcher | null,
  ) {}

  /** Undefined for a group that took no part, or does not exist. */
  group(index: number): ByteString | undefined {
    if (this.texts !== null) return this.texts[index];
    if (index === 0) return sliceOf(this.subject, this.start, this.end);
    if (this.offsets === null) return (this.texts = this.rematcher?.textsAt(this.subject, this.start) ?? null)?.[index];
    const start = this.offsets[2 * index];
    return start >= 0 ? this.subject.slice(start, this.offsets[2 * index + 1]) : undefined;
  }

  /** The group must exist. One that took no part starts and ends at -1. */
  startOf(index: number): number {
    return index === 0 ? this.start : this.allOffsets[2 * index];
  }

  endOf(index: number): number {
    return index === 0 ? this.end : this.allOffsets[2 * index + 1];
  }

  private get allOffsets(): readonly number[] {
    return (this.offsets ??= this.rematcher!.offsetsAt(this.subject, this.start));
  }
}

/** A match without groups, as a String pattern makes. */
export function plainMatch(subject: ByteString, start: number, end: number): Match {
  return new Match(subject, start, end, null, null, null);
}
