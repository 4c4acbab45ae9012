import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, test } from "vitest";
import { filesUnder, RUTILE } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

const MODES = { interpreter: ["--disable-jit"], default: [], stress: ["--stress"] };

// Each NAME.out is what CRuby prints for NAME.rb.
const expectations = filesUnder(import.meta.dirname, ".out").filter((path) =>
  /^(ruby|programs|libraries)\//.test(path),
);

describe.each(expectations.map((path) => path.replace(/\.out$/, "")))("%s", (name) => {
  const path = join(import.meta.dirname, name);
  // These load much code and test the libraries, not the VM.
  const modes = name.startsWith("libraries/") ? { default: [] } : MODES;
  test.concurrent.for(Object.entries(modes))("$0", async ([, flags], { expect }) => {
    const result = await run([RUTILE, ...flags, `${basename(path)}.rb`], { cwd: dirname(path), timeoutSeconds: 150 });
    expect(result.stdout, result.stderr).toBe(readFileSync(`${path}.out`, "utf8"));
    expect(result.status, result.stderr).toBe(0);
  });
});
