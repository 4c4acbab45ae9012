import { RArray } from "../../object/array.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";

/** V8 moves every element to `shift` or `unshift` an array that is much longer than this. */
export const LONG = 10_000;

/**
 * A long Array that is being used from its front. Its elements are `items` from `head` on.
 *
 * Meanwhile the Array has the shape `shapes.queue`, by which the few methods that a queue needs know to come here.
 * Nothing else has to: `elements` is a getter for that time, which turns it back into an ordinary Array.
 */
class Queue {
  private items: Value[];
  private head: number;
  /** Whether another Queue has the same items, so that they must be copied before a change. */
  private isShared: boolean = false;

  constructor(items: Value[], head: number = 0) {
    this.items = items;
    this.head = head;
  }

  /** For appending to. */
  get ownItems(): Value[] {
    return this.isShared ? this.closeGap() : this.items;
  }

  get length(): number {
    return this.items.length - this.head;
  }

  at(index: number): Value {
    const position = index < 0 ? index + this.items.length : index + this.head;
    return position >= this.head && position < this.items.length ? this.items[position] : null;
  }

  slice(start: number, end: number): Value[] {
    return this.items.slice(this.head + start, this.head + end);
  }

  tail(start: number): Queue {
    const tail = new Queue(this.items, this.head + start);
    tail.isShared = this.isShared = true;
    return tail;
  }

  pop(): Value {
    return this.length === 0 ? null : this.ownItems.pop()!;
  }

  shift(): Value {
    if (this.length === 0) return null;
    const first = this.items[this.head];
    if (!this.isShared) this.items[this.head] = null;
    if (++this.head > LONG + 2 * this.length) this.closeGap();
    return first;
  }

  unshift(value: Value): void {
    if (this.isShared) this.closeGap();
    if (this.head === 0) this.openGap();
    this.items[--this.head] = value;
  }

  closeGap(): Value[] {
    if (this.isShared) this.items = this.items.slice(this.head);
    else this.items.splice(0, this.head);
    this.isShared = false;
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
  return array.elements.length > LONG ? becomeQueue(array, new Queue(array.elements)) : null;
}

/** Long Arrays that were copied from the end of another. */
const tails = new WeakSet<RArray>();

/**
 * What `start...end` selects, where `start` is within the Array. A program that takes the tail of a tail is walking
 * the Array as a list, so from then on the tails share their elements, as all slices do in CRuby.
 */
export function sliceOf(array: RArray, start: number, end: number): RArray {
  const queue = queueOf(array);
  const { length } = queue ?? array.elements;
  const isLongTail = end >= length && length - start > LONG;
  const slice = new RArray(isLongTail && queue !== null ? [] : (queue ?? array.elements).slice(start, end));
  if (!isLongTail) return slice;
  if (queue !== null) becomeQueue(slice, queue.tail(start));
  else if (tails.has(array)) becomeQueue(slice, new Queue(slice.elements));
  else tails.add(slice);
  return slice;
}

function becomeQueue(array: RArray, queue: Queue): Queue {
  Object.defineProperty(array, "elements", QUEUED_ELEMENTS);
  array.shape = shapes.queue;
  return ((array as QueuedArray).queue = queue);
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
