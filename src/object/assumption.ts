/** Compiled code, which must be thrown away when something it assumed stops being true. */
export interface Dependent {
  invalidate(): void;
}

/** A fact that caches rely on. It goes from valid to invalid once, and a new one takes its place. */
export class Assumption {
  valid: boolean = true;
  private dependents: Set<Dependent> | null = null;

  addDependent(dependent: Dependent): void {
    (this.dependents ??= new Set()).add(dependent);
  }

  removeDependent(dependent: Dependent): void {
    this.dependents?.delete(dependent);
  }

  invalidate(): void {
    const dependents = this.dependents;
    this.valid = false;
    this.dependents = null;
    dependents?.forEach((dependent) => dependent.invalidate());
  }
}
