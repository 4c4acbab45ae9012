/** Compiled code, which must be thrown away when something it assumed stops being true. */
export interface Dependent {
  invalidate(broken: Assumption): void;
}

/** A fact that caches rely on. It goes from valid to invalid once, and a new one takes its place. */
export class Assumption {
  valid: boolean = true;
  /** What it is about, such as a method's or a constant's name. */
  readonly subject: string;
  private dependents: Set<Dependent> | null = null;

  constructor(subject: string) {
    this.subject = subject;
  }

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
    dependents?.forEach((dependent) => dependent.invalidate(this));
  }
}
