// Shell patterns, as `File.fnmatch` and `Dir.glob` read them. They are matched by hand, since a regexp with
// several stars can take exponential time.

export const MATCH = { NOESCAPE: 1, PATHNAME: 2, DOTMATCH: 4, CASEFOLD: 8, EXTGLOB: 16 };

/** The patterns that `{a,b}` stands for, in order. An unclosed brace leaves none. */
export function* expandBraces(pattern: string, flags: number): Generator<string> {
  const pending = [pattern];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const cuts: number[] = [];
    let depth = 0;
    for (let index = 0; index < text.length && (depth > 0 || cuts.length === 0); index++) {
      const char = text[index];
      if (char === "\\" && (flags & MATCH.NOESCAPE) === 0) index++;
      else if (char === "{" ? depth++ === 0 : char === "}" ? depth > 0 && --depth === 0 : char === "," && depth === 1)
        cuts.push(index);
    }
    if (cuts.length === 0) yield text;
    for (let choice = cuts.length - 1; choice > 0 && depth === 0; choice--) {
      pending.push(
        text.slice(0, cuts[0]) + text.slice(cuts[choice - 1] + 1, cuts[choice]) + text.slice(cuts.at(-1)! + 1),
      );
    }
  }
}

/** Where the pattern goes on if the bracket expression that opens before `start` accepts `char`, or else -1. */
function matchBracket(pattern: readonly string[], start: number, char: string, flags: number): number {
  const negated = pattern[start] === "!" || pattern[start] === "^";
  let index = start + Number(negated);
  const next = (): string | undefined =>
    pattern[pattern[index] === "\\" && (flags & MATCH.NOESCAPE) === 0 ? (index += 2) - 1 : index++];
  const variants = (flags & MATCH.CASEFOLD) === 0 ? [char] : [char.toLowerCase(), char.toUpperCase()];
  let found = false;
  while (pattern[index] !== "]") {
    const low = next();
    const isRange = pattern[index] === "-" && pattern[index + 1] !== "]";
    if (isRange) index++;
    const high = isRange ? next() : low;
    if (low === undefined || high === undefined) return -1;
    found ||= variants.some((variant) => variant === low || variant === high || (low < variant && variant < high));
  }
  return found === negated ? -1 : index + 1;
}

function matchOne(pattern: readonly string[], index: number, char: string, flags: number): number {
  if (pattern[index] === "?") return index + 1;
  if (pattern[index] === "[") return matchBracket(pattern, index + 1, char, flags);
  if (pattern[index] === "\\" && (flags & MATCH.NOESCAPE) === 0 && index + 1 < pattern.length) index++;
  const wanted = pattern[index] as string | undefined;
  return wanted === char || ((flags & MATCH.CASEFOLD) !== 0 && wanted?.toUpperCase() === char.toUpperCase())
    ? index + 1
    : -1;
}

/** Only the latest star is ever retried, which is enough and keeps the time polynomial. */
function matchWithStars<T>(
  pattern: readonly string[],
  items: readonly T[],
  isStar: (index: number) => boolean,
  step: (index: number, item: T) => number,
  starTakes: (item: T) => boolean,
): boolean {
  let index = 0;
  let position = 0;
  let retry: { index: number; position: number } | null = null;
  for (;;) {
    while (isStar(index)) retry = { index: ++index, position };
    if (position === items.length && index === pattern.length) return true;
    index = position < items.length && index < pattern.length ? step(index, items[position++]) : -1;
    if (index >= 0) continue;
    if (retry === null || retry.position === items.length || !starTakes(items[retry.position])) return false;
    [index, position] = [retry.index, ++retry.position];
  }
}

/** A slash is an ordinary character here. */
export function matchName(pattern: string, name: string, flags: number): boolean {
  const startsWithDot = pattern[0] === "." || (pattern.startsWith("\\.") && (flags & MATCH.NOESCAPE) === 0);
  if (name[0] === "." && (flags & MATCH.DOTMATCH) === 0 && !startsWithDot) return false;
  const chars = Array.from(pattern);
  const step = (index: number, char: string): number => matchOne(chars, index, char, flags);
  return matchWithStars(
    chars,
    Array.from(name),
    (index) => chars[index] === "*",
    step,
    () => true,
  );
}

export function matchPath(pattern: string, path: string, flags: number): boolean {
  if ((flags & MATCH.PATHNAME) === 0) return matchName(pattern, path, flags);
  const parts = pattern.split("/");
  return matchWithStars(
    parts,
    path.split("/"),
    (index) => parts[index] === "**" && index < parts.length - 1,
    (index, name) => (matchName(parts[index], name, flags) ? index + 1 : -1),
    (name) => name[0] !== "." || (flags & MATCH.DOTMATCH) !== 0,
  );
}
