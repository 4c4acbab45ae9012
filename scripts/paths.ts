import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");
export const DIST = join(ROOT, "dist");
export const RUTILE = join(DIST, "rutile");
/** Results that are slow to make and safe to delete. */
export const CACHE = join(ROOT, "node_modules/.cache/rutile");

/** The environment in which expected output was recorded. */
export const RUBY_ENVIRONMENT = { ...process.env, LANG: "C.UTF-8", LC_ALL: undefined, TZ: "UTC" };

/** The sorted paths, relative to `directory`, of the files beneath it whose names end in `suffix`. */
export function filesUnder(directory: string, suffix: string): string[] {
  if (!existsSync(directory)) return [];
  const entries = readdirSync(directory, { recursive: true, encoding: "utf8" });
  return entries.filter((path) => path.endsWith(suffix)).sort();
}
