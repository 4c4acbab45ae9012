import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TIMEOUT_SECONDS, rutile } from "./support.ts";

describe("Rutile.explore", { timeout: TIMEOUT_SECONDS * 1000 }, () => {
  test.for(["blocks.rb", "primitives.rb"])("passes %s", async (name) => {
    const { stdout, status } = await rutile(join(import.meta.dirname, name));
    expect(stdout).toContain(" 0 failures, 0 errors, 0 skips");
    expect(status).toBe(0);
  });

  test("finds every planted bug, and none in its fix", async () => {
    expect((await rutile(join(import.meta.dirname, "planted.rb"))).stdout).toBe("86 programs\n");
  });
});
