const MAX_ENTRIES = 256;
const MAX_KEY_LENGTH = 1024;

/** Remembers what was parsed from recent short texts, such as format templates. */
export class Memo<T> {
  private readonly entries: Map<string, T> = new Map();

  constructor(private readonly compute: (key: string) => T) {}

  get(key: string): T {
    if (key.length > MAX_KEY_LENGTH) return this.compute(key);
    let value = this.entries.get(key);
    if (value === undefined) {
      if (this.entries.size === MAX_ENTRIES) this.entries.clear();
      this.entries.set(key, (value = this.compute(key)));
    }
    return value;
  }
}
