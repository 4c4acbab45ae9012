import type { MethodEntry } from "./method-entry.ts";
import { lookup } from "./method-lookup.ts";
import type { Shape } from "./shape.ts";

let finderCount = 0;

/** Says what `judge` makes of the method that a shape has for `name`, without searching again. */
export function methodFinder<T>(name: string, judge: (method: MethodEntry | null) => T): (shape: Shape) => T {
  const index = finderCount++;
  const learn = (shape: Shape): T => {
    const current = lookup(shape.klass, name);
    const found = judge(current.method);
    const findings = (shape.findings ??= [null]);
    while (findings.length < finderCount) findings.push(null);
    findings[index] = { lookup: current, found };
    return found;
  };
  return (shape) => {
    const finding = shape.findings?.[index];
    return finding !== undefined && finding !== null && finding.lookup.valid ? (finding.found as T) : learn(shape);
  };
}
