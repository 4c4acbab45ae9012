import { describe, expect, test } from "vitest";
import { UTF_8 } from "../../src/encoding/encoding.ts";
import { encodeUtf8, isAscii } from "../../src/encoding/text.ts";
import { type Engine, PausedSearch, type SearchResult } from "../../src/regexp/engine.ts";
import { compilePattern } from "../../src/regexp/pattern.ts";

function engineOf(source: string, subject: string): Engine {
  const pattern = compilePattern(encodeUtf8(source), UTF_8, 0);
  return isAscii(subject) ? pattern.asciiEngine : pattern.engineFor(UTF_8);
}

/** Gives the offsets of every group, and how often the search paused. */
function finish(source: string, search: SearchResult): { offsets: number[] | null; pauses: number } {
  let pauses = 0;
  for (; search instanceof PausedSearch; pauses++) search = search.resume();
  const match = search;
  const groups = Array.from({ length: compilePattern(encodeUtf8(source), UTF_8, 0).groupCount }, (_, index) => index);
  return { offsets: match && groups.flatMap((index) => [match.startOf(index), match.endOf(index)]), pauses };
}

test("V8 and the matcher agree on random patterns", () => {
  let seed = 1;
  const below = (limit: number): number => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const pick = (choices: string): string => choices.split(" ")[below(choices.split(" ").length)];
  const several = (limit: number, make: () => string): string[] => Array.from({ length: 1 + below(limit) }, make);
  const atom = (depth: number): string =>
    depth < 2 && below(4) === 0
      ? `${pick("( ( (?: (?i: (?= (?!")}${choice(depth + 1)})`
      : pick("a a b é k . \\w \\W [^a] [a-cé] \\n ^ $ \\b \\Z \\R");
  const choice = (depth: number): string =>
    several(2, () => several(3, () => atom(depth) + pick("    * + ? *? {2} {0,2}")).join("")).join("|");

  for (let i = 0; i < 1000; i++) {
    const source = choice(0);
    for (const text of several(6, () => several(7, () => pick("a a b \n A é \u212a")).join(""))) {
      const subject = encodeUtf8(text);
      const engine = engineOf(source, subject);
      const expected = finish(source, engine.backtrack(subject, 0, subject.length)).offsets;
      expect(finish(source, engine.search(subject, 0)).offsets, `/${source}/ on ${text}`).toEqual(expected);
    }
  }
});

describe("a search that would blow up pauses, and does a linear amount of work", () => {
  test.each([
    ["^(a*)*$", "a"],
    ["(a|aa)+$", "a"],
    ["^a*b?a*$", "a"],
    ["\\s+$", " "],
    ["(?:\\w+\\s?)+$", "ab "],
    ["(?:é{1,3})+$", "é"],
    [".*.*b", "a"],
  ])("/%s/", (source, unit) => {
    const [short, long] = [20_000, 80_000].map((count) => {
      const subject = encodeUtf8(unit.repeat(count) + "!");
      return finish(source, engineOf(source, subject).search(subject, 0));
    });
    expect(long.offsets).toBeNull();
    expect(long.pauses).toBeGreaterThan(0);
    expect(long.pauses).toBeLessThan(6 * (short.pauses + 2));
  });
});
