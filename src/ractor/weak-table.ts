/** Finds objects by number without keeping them alive. */
export class WeakTable<T extends object> {
  private readonly references: Map<number, WeakRef<T>> = new Map();
  private sizeAfterSweep: number = 0;

  get(id: number): T | undefined {
    return this.references.get(id)?.deref();
  }

  set(id: number, object: T): T {
    const references = this.references.set(id, new WeakRef(object));
    if (references.size > 2 * this.sizeAfterSweep + 1024) {
      for (const [known, reference] of references) if (reference.deref() === undefined) references.delete(known);
      this.sizeAfterSweep = references.size;
    }
    return object;
  }
}
