/** A seeded source of choices. */
export class Choices {
  private state: number;

  constructor(seed: number) {
    this.state = seed * 2654435761 + 1;
  }

  protected below(limit: number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  protected pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)];
  }
}
