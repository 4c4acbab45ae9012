import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { type DirectoryEntry, listDirectory, tryStat } from "../../host/file-system.ts";
import { MATCH, expandBraces, matchName } from "../file/pattern.ts";

const RECURSIVE = "**";

/** One pattern, with braces in its last name at most, searched for under `base`. */
class Search {
  readonly found: ByteString[] = [];
  private readonly parts: ByteString[];
  private readonly base: ByteString;
  private readonly flags: number;

  constructor(pattern: ByteString, base: ByteString, flags: number) {
    const parts = pattern.split("/");
    // Two in a row mean no more than one, and a last one is an ordinary star.
    this.parts = parts.filter(
      (part, index) => !(part === RECURSIVE && parts[index + 1] === RECURSIVE && index + 2 < parts.length),
    );
    this.base = pattern.startsWith("/") ? "" : base;
    this.flags = flags;
  }

  /** `prefix` is empty or ends with a slash, and `positions` are the parts that what follows it could match. */
  visit(prefix: ByteString, positions: readonly number[], afterWildcard: boolean): void {
    const { parts } = this;
    const active = [...new Set(positions.flatMap((at) => (this.isRecursive(at) ? [at, at + 1] : [at])))];
    const listed = active.filter(
      (at) => this.isMagic(at) || (positions.some((other) => this.isRecursive(other)) && !/^\.{0,2}$/.test(parts[at])),
    );
    for (const at of active) if (!listed.includes(at)) this.takeLiterally(prefix, at, afterWildcard);
    if (listed.length > 0)
      for (const entry of this.entries(prefix, afterWildcard)) this.consider(prefix, entry, listed);
  }

  private takeLiterally(prefix: ByteString, at: number, afterWildcard: boolean): void {
    const path =
      prefix + ((this.flags & MATCH.NOESCAPE) === 0 ? this.parts[at].replace(/\\(.?)/gs, "$1") : this.parts[at]);
    if (at < this.parts.length - 1) this.visit(`${path}/`, [at + 1], afterWildcard);
    else if (path !== "" && tryStat(this.base + path, false) !== null) this.found.push(path);
  }

  private consider(prefix: ByteString, { name, kind }: DirectoryEntry, positions: readonly number[]): void {
    const next: number[] = [];
    let isMatch = false;
    for (const at of positions) {
      if (this.isRecursive(at)) {
        if (kind === "directory" && name !== "." && (name[0] !== "." || (this.flags & MATCH.DOTMATCH) !== 0))
          next.push(at);
      } else if (this.matches(at, name)) {
        if (at === this.parts.length - 1) isMatch = true;
        else if (kind !== "other") next.push(at + 1);
      }
    }
    if (isMatch) this.found.push(prefix + name);
    if (next.length > 0) this.visit(`${prefix}${name}/`, next, true);
  }

  private matches(at: number, name: ByteString): boolean {
    const choices = Array.from(expandBraces(this.parts[at], this.flags));
    return choices.some((choice) => matchName(decodeUtf8(choice), decodeUtf8(name), this.flags));
  }

  private entries(prefix: ByteString, afterWildcard: boolean): DirectoryEntry[] {
    try {
      const entries = listDirectory(this.base + prefix || ".");
      if (!afterWildcard) entries.push({ name: ".", kind: "directory" });
      return entries.sort((left, right) => (left.name < right.name ? -1 : 1));
    } catch {
      // What cannot be listed has no matches.
      return [];
    }
  }

  private isRecursive(at: number): boolean {
    return this.parts[at] === RECURSIVE && at < this.parts.length - 1;
  }

  private isMagic(at: number): boolean {
    return /[*?[]/.test((this.flags & MATCH.NOESCAPE) === 0 ? this.parts[at].replace(/\\./gs, "") : this.parts[at]);
  }
}

/** The paths are relative to `base`, which is the working directory if it is empty. */
export function glob(pattern: ByteString, base: ByteString, flags: number): ByteString[] {
  // Braces in a name right after `**/` are matched in one walk, so those results are sorted together.
  const name = /(?<=\*\*\/)[^/{}]*\{[^/]*\}[^/{}]*$/.exec(pattern)?.[0] ?? "";
  return Array.from(expandBraces(pattern.slice(0, pattern.length - name.length), flags)).flatMap((choice) => {
    const search = new Search(choice + name, base === "" ? "" : `${base}/`, flags & ~MATCH.CASEFOLD);
    search.visit("", [0], false);
    return search.found;
  });
}
