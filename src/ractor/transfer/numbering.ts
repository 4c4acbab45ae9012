/** A message is mostly a few dozen objects, which are quicker to search than to enter in a Map. */
const MAX_SEARCHED = 48;

/** Numbers objects in the order that they are added. */
export class Numbering<T extends object> {
  readonly objects: T[] = [];
  private positions: Map<T, number> | null = null;

  /** Or -1. */
  positionOf(object: T): number {
    if (this.positions !== null) return this.positions.get(object) ?? -1;
    const objects = this.objects;
    let position = objects.length - 1;
    while (position >= 0 && objects[position] !== object) position--;
    return position;
  }

  add(object: T): number {
    const position = this.objects.push(object) - 1;
    if (this.positions !== null) this.positions.set(object, position);
    else if (position === MAX_SEARCHED) this.positions = new Map(this.objects.map((known, index) => [known, index]));
    return position;
  }
}
