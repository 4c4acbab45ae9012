/** Makes each source unique, or V8 would share what it learns between copies of the same text. */
let linked = 0;

/** How generated code refers to objects. Nothing from the Ruby program ever becomes part of its text. */
export class ConstantPool {
  private readonly names: Map<unknown, string> = new Map();
  readonly values: unknown[] = [];

  nameOf(value: unknown): string {
    let name = this.names.get(value);
    if (name === undefined) this.names.set(value, (name = `k${this.values.push(value) - 1}`));
    return name;
  }

  /** Evaluates a function expression. Its constants are parameters that are never assigned, which V8 folds. */
  link<T>(source: string, usesMost: boolean): T {
    const used = usesMost ? [...this.names.values()] : [...new Set(source.match(/\bk\d+\b/g))];
    // oxlint-disable-next-line no-implied-eval -- This is the JIT.
    const factory = new Function(used.join(), `"use strict"; return (${source}); // ${linked++}`);
    return (factory as (...values: unknown[]) => T)(...used.map((name) => this.values[Number(name.slice(1))]));
  }
}
