import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { type DirectoryEntry, listDirectory, tryStat } from "../../host/file-system.ts";
import { MATCH, expandBraces, matchName } from "../file/pattern.ts";

const RECURSIVE = "**";

/** Splits at the slashes that are outside braces. */
function splitPattern(pattern: ByteString, escapes: boolean): ByteString[] {
  const parts = [""];
  let depth = 0;
  for (const token of pattern.match(escapes ? /\\[^/]|./gs : /./gs) ?? []) {
    depth = Math.max(0, depth + Number(token === "{") - Number(token === "}"));
    if (token === "/" && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** One pattern, searched for under `base`. */
class Search {
  private readonly found: ByteString[];
  private readonly parts: ByteString[];
  private readonly base: ByteString;
  private readonly flags: number;

  constructor(pattern: ByteString, base: ByteString, flags: number, found: ByteString[]) {
    const parts = splitPattern(pattern, (flags & MATCH.NOESCAPE) === 0);
    // Two in a row mean no more than one, and a last one is an ordinary star.
    const isRedundant = (at: number): boolean =>
      parts[at] === RECURSIVE && parts[at + 1] === RECURSIVE && at + 2 < parts.length;
    this.parts = parts.filter((_, at) => !isRedundant(at));
    this.base = base;
    this.flags = flags;
    this.found = found;
  }

  /** `prefix` is empty or ends with a slash, and `positions` are the parts that what follows it could match. */
  visit(prefix: ByteString, positions: readonly number[], afterWildcard: boolean): void {
    const { parts } = this;
    const descends = positions.some((at) => this.isRecursive(at));
    const active = [...new Set(positions.flatMap((at) => (this.isRecursive(at) ? [at, at + 1] : [at])))];
    const listed: number[] = [];
    for (const at of active) {
      // As in CRuby, alternatives are searched for one after another, except that a descent lists each directory once.
      if (this.has(at, /\{/) && (!descends || this.has(at, /\/|\*\*/)))
        this.takeAlternatives(prefix, at, afterWildcard);
      else if (this.has(at, /[*?[]/) || (descends && !/^\.{0,2}$/.test(parts[at]))) listed.push(at);
      else this.takeLiterally(prefix, at, afterWildcard);
    }
    if (listed.length > 0)
      for (const entry of this.entries(prefix, afterWildcard, descends)) this.consider(prefix, entry, listed);
  }

  private takeAlternatives(prefix: ByteString, at: number, afterWildcard: boolean): void {
    for (const choice of expandBraces(this.parts.slice(at).join("/"), this.flags)) {
      new Search(choice, this.base, this.flags, this.found).visit(prefix, [0], afterWildcard);
    }
  }

  private takeLiterally(prefix: ByteString, at: number, afterWildcard: boolean): void {
    const path = prefix + this.unescaped(at, "$1");
    if (at < this.parts.length - 1) this.visit(`${path}/`, [at + 1], afterWildcard);
    else if (path !== "" && tryStat(this.locate(path), false) !== null) this.found.push(path);
    else if (path === "" && at > 0 && this.base !== "") this.found.push("/");
  }

  private consider(prefix: ByteString, { name, kind }: DirectoryEntry, positions: readonly number[]): void {
    const next: number[] = [];
    let isMatch = false;
    for (const at of positions) {
      if (this.isRecursive(at)) {
        const isHidden = name[0] === "." && (name === "." || (this.flags & MATCH.DOTMATCH) === 0);
        if (kind === "directory" && !isHidden) next.push(at);
      } else if (this.matches(at, decodeUtf8(name))) {
        if (at === this.parts.length - 1) isMatch = true;
        else if (kind !== "other") next.push(at + 1);
      }
    }
    if (isMatch) this.found.push(prefix + name);
    if (next.length > 0) this.visit(`${prefix}${name}/`, next, true);
  }

  private matches(at: number, name: string): boolean {
    for (const choice of expandBraces(decodeUtf8(this.parts[at]), this.flags)) {
      if (matchName(choice, name, this.flags)) return true;
    }
    return false;
  }

  private entries(prefix: ByteString, afterWildcard: boolean, descends: boolean): DirectoryEntry[] {
    try {
      const entries = listDirectory(this.locate(prefix) || ".");
      if (!afterWildcard && (!descends || (this.flags & MATCH.DOTMATCH) !== 0))
        entries.push({ name: ".", kind: "directory" });
      return entries.sort((left, right) => (left.name < right.name ? -1 : 1));
    } catch {
      // What cannot be listed has no matches.
      return [];
    }
  }

  private locate(path: ByteString): ByteString {
    return path.startsWith("/") ? path : this.base + path;
  }

  private isRecursive(at: number): boolean {
    return this.parts[at] === RECURSIVE && at < this.parts.length - 1;
  }

  private has(at: number, special: RegExp): boolean {
    return special.test(this.unescaped(at, ""));
  }

  private unescaped(at: number, replacement: string): ByteString {
    return (this.flags & MATCH.NOESCAPE) === 0 ? this.parts[at].replace(/\\(.?)/gs, replacement) : this.parts[at];
  }
}

/** The paths are relative to `base`, which is the working directory if it is empty. */
export function glob(pattern: ByteString, base: ByteString, flags: number): ByteString[] {
  const found: ByteString[] = [];
  new Search(pattern, base === "" ? "" : `${base}/`, flags & ~MATCH.CASEFOLD, found).visit("", [0], false);
  return found;
}
