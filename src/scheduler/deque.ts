/** A first-in, first-out queue in a ring whose size is a power of two. */
export class Deque<T> {
  size: number = 0;
  private ring: (T | null)[] = [null, null];
  private head: number = 0;

  get first(): T {
    return this.ring[this.head] as T;
  }

  push(item: T): void {
    if (this.size === this.ring.length) this.grow();
    this.ring[(this.head + this.size++) & (this.ring.length - 1)] = item;
  }

  /** The queue must not be empty. */
  shift(): T {
    const { ring, head } = this;
    const item = ring[head];
    ring[head] = null;
    this.head = (head + 1) & (ring.length - 1);
    this.size--;
    return item as T;
  }

  /** Removes the item that is `index` places from the front. */
  take(index: number): T {
    const { ring, head } = this;
    const mask = ring.length - 1;
    const item = ring[(head + index) & mask];
    for (; index > 0; index--) ring[(head + index) & mask] = ring[(head + index - 1) & mask];
    this.shift();
    return item as T;
  }

  toArray(): T[] {
    return this.ring.slice(this.head).concat(this.ring.slice(0, this.head)).slice(0, this.size) as T[];
  }

  clear(): void {
    this.ring = [null, null];
    this.head = this.size = 0;
  }

  private grow(): void {
    const ring: (T | null)[] = this.toArray();
    for (let count = this.size; count > 0; count--) ring.push(null);
    this.ring = ring;
    this.head = 0;
  }
}
