import type { RArray } from "../../object/array.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";

/** V8 moves every element to `shift` or `unshift` an array that is much longer than this. */
const LONG = 10_000;

/**
 * A long Array that is being used from its front. Its elements are `items` from `head` on.
 *
 * Meanwhile the Array has the shape `shapes.queue`, by which the few methods that a queue needs know to come here.
 * Nothing else has to: `elements` is a getter for that time, which turns it back into an ordinary Array.
 */
class Queue {
  readonly items: Value[];
  private head: number = 0;

  constructor(items: Value[]) {
    this.items = items;
  }

  get length(): number {
    return this.items.length - this.head;
  }

  at(index: number): Value {
    const position = index < 0 ? index + this.items.length : index + this.head;
    return position >= this.head && position < this.items.length ? this.items[position] : null;
  }

  pop(): Value {
    return this.length === 0 ? null : this.items.pop()!;
  }

  shift(): Value {
    if (this.length === 0) return null;
    const first = this.items[this.head];
    this.items[this.head++] = null;
    if (this.head > LONG + 2 * this.length) this.closeGap();
    return first;
  }

  unshift(value: Value): void {
    if (this.head === 0) this.openGap();
    this.items[--this.head] = value;
  }

  closeGap(): Value[] {
    this.items.splice(0, this.head);
    this.head = 0;
    return this.items;
  }

  private openGap(): void {
    const items = this.items;
    const length = items.length;
    this.head = 16 + (length >> 1);
    while (items.length < length + this.head) items.push(null);
    for (let index = length - 1; index >= 0; index--) items[index + this.head] = items[index];
  }
}

type QueuedArray = RArray & { queue: Queue | null };

export function queueOf(array: RArray): Queue | null {
  return array.shape === shapes.queue ? (array as QueuedArray).queue : null;
}

/** The same for a change at the front, which makes a long, plain Array a queue. */
export function frontQueueOf(array: RArray): Queue | null {
  if (array.shape !== shapes.array) return queueOf(array);
  return array.elements.length > LONG ? becomeQueue(array as QueuedArray) : null;
}

function becomeQueue(array: QueuedArray): Queue {
  const queue = new Queue(array.elements);
  Object.defineProperty(array, "elements", QUEUED_ELEMENTS);
  array.shape = shapes.queue;
  return (array.queue = queue);
}

function becomePlain(array: QueuedArray, elements: Value[]): Value[] {
  Object.defineProperty(array, "elements", { value: elements, writable: true });
  if (array.shape === shapes.queue) array.shape = shapes.array;
  array.queue = null;
  return elements;
}

const QUEUED_ELEMENTS: PropertyDescriptor & ThisType<QueuedArray> = {
  get(): Value[] {
    return becomePlain(this, this.queue!.closeGap());
  },
  set(elements: Value[]): void {
    becomePlain(this, elements);
  },
};
