/**
 * A Map for entries that come and go all the time. Each table that a Map outgrows points to the next, so once one is
 * old they all survive young collections, with all that they held (bench/ractors/spawn_many). A new Map ends the chain.
 */
export class SerialMap<T> {
  private entries: Map<number, T> = new Map();
  private deletions: number = 0;

  get(serial: number): T | undefined {
    return this.entries.get(serial);
  }

  set(serial: number, value: T): void {
    this.entries.set(serial, value);
  }

  delete(serial: number): void {
    this.entries.delete(serial);
    if (++this.deletions < 256 + 4 * this.entries.size) return;
    this.entries = new Map(this.entries);
    this.deletions = 0;
  }

  values(): Iterable<T> {
    return this.entries.values();
  }
}
