import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { simulation } from "./simulation.ts";

let originSeconds = 0;
let originNanoseconds = 0;

/** Since the epoch. The monotonic clock supplies the digits that `Date.now` lacks, and is kept within its millisecond. */
export function wallClock(): [seconds: number, nanoseconds: number] {
  if (simulation !== null) return simulation.wallClock();
  const before = Date.now();
  const time = process.hrtime();
  const estimate = (originSeconds + time[0]) * 1e3 + (originNanoseconds + time[1]) / 1e6;
  if (estimate < before || (estimate >= before + 1 && estimate >= Date.now() + 1)) {
    originSeconds = Math.floor(before / 1e3) - time[0];
    originNanoseconds = (before % 1e3) * 1e6 - time[1];
  }
  const nanoseconds = originNanoseconds + time[1];
  const carry = Math.floor(nanoseconds / 1e9);
  return [originSeconds + time[0] + carry, nanoseconds - carry * 1e9];
}

const MAX_ZONE_BYTES = 1 << 20;

/** A file of the system's time zone database, by a name such as `Europe/Paris`; the system's own zone by default. */
export function readZoneFile(name: string = "/etc/localtime"): Buffer | null {
  try {
    const path = resolve(process.env.TZDIR ?? "/usr/share/zoneinfo", name);
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_ZONE_BYTES ? readFileSync(path) : null;
  } catch {
    return null;
  }
}
