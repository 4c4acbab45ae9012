import { RString } from "../../object/string.ts";

/** A message is mostly a few dozen objects, which are quicker to search than to enter in a Map. */
const MAX_SEARCHED = 48;

/**
 * Numbers objects in the order that they are added. A String, the commonest, holds its own position in place of its
 * hash code, as a negative number. What an earlier Numbering left there points to some other object.
 */
export class Numbering<T extends object> {
  readonly objects: T[] = [];
  private positions: Map<T, number> | null = null;

  /** Or -1. */
  positionOf(object: T): number {
    const objects = this.objects;
    if (object instanceof RString) {
      const held = -1 - object.bytesCode;
      return held >= 0 && held < objects.length && objects[held] === object ? held : -1;
    }
    if (objects.length > MAX_SEARCHED) return (this.positions ??= this.index()).get(object) ?? -1;
    let position = objects.length - 1;
    while (position >= 0 && objects[position] !== object) position--;
    return position;
  }

  add(object: T): number {
    const position = this.objects.push(object) - 1;
    if (object instanceof RString) object.bytesCode = -1 - position;
    else this.positions?.set(object, position);
    return position;
  }

  private index(): Map<T, number> {
    const positions = new Map<T, number>();
    this.objects.forEach((object, position) => object instanceof RString || positions.set(object, position));
    return positions;
  }
}
