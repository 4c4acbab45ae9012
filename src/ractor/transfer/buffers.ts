// A message is mostly a few dozen objects, so growing an array and a Map for each one is much of the cost of packing.

const MAX_KEPT_WORDS = 1 << 16;
const spareWords: number[][] = [];

/** Writes into an array that earlier messages have already grown. */
export class WordBuffer {
  size: number = 0;
  private readonly words: number[] = spareWords.pop() ?? [0.5];

  put(word: number): this {
    this.words[this.size++] = word;
    return this;
  }

  /** It cannot be used after this. */
  take(): number[] {
    if (this.size <= MAX_KEPT_WORDS) spareWords.push(this.words);
    return this.words.slice(0, this.size);
  }
}

const MAX_SEARCHED = 48;

/** Numbers objects in the order that they are added. */
export class Numbering {
  readonly objects: object[] = [];
  private positions: Map<object, number> | null = null;

  /** Or -1. */
  positionOf(object: object): number {
    return this.positions === null ? this.objects.indexOf(object) : (this.positions.get(object) ?? -1);
  }

  add(object: object): void {
    const position = this.objects.push(object) - 1;
    if (this.positions !== null) this.positions.set(object, position);
    else if (position === MAX_SEARCHED) this.positions = new Map(this.objects.map((known, index) => [known, index]));
  }
}
