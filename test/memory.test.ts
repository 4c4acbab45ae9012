import { expect, test } from "vitest";
import { ROOT, RUTILE } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

const GROWTH = {
  "many small objects": "loop { kept << 'x' * 1000 }",
  "a few large Arrays": "loop { kept << Array.new(3_000_000, 0) }",
  "one huge result": "kept << Array.new(9000, 0).then { it.product(it) }",
};

test.for(Object.entries(GROWTH))("filling the heap with $0 raises NoMemoryError", async ([, growth]) => {
  const program = `kept = []; begin; ${growth}; rescue NoMemoryError => e; p e; end; kept.clear; p 9999.times.map(&:to_s).size`;
  const env = { NODE_OPTIONS: "--max-old-space-size=200" };
  const result = await run([RUTILE, "-e", program], { cwd: ROOT, timeoutSeconds: 100, env });
  expect(result.stdout, result.stderr).toBe("#<NoMemoryError: failed to allocate memory>\n9999\n");
});
