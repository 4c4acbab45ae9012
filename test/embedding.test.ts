import { expect, test } from "vitest";
import { Ruby } from "../src/index.ts";

test("values are copied out, and variables last between calls", async () => {
  const ruby = new Ruby();
  await ruby.evaluate("big = 2**70");
  expect(await ruby.evaluate('[big, 1.5, :a, "é", { nil => 1..2 }]')).toEqual([
    2n ** 70n,
    1.5,
    "a",
    "é",
    new Map([[null, "1..2"]]),
  ]);
  await ruby.close();
});

test("an exception rejects, and the runtime goes on", async () => {
  const ruby = new Ruby();
  await expect(ruby.evaluate("1 / 0")).rejects.toMatchObject({
    rubyClass: "ZeroDivisionError",
    message: "divided by 0",
  });
  await expect(ruby.evaluate("a = []; a << a")).rejects.toMatchObject({ rubyClass: "ArgumentError" });
  expect(await ruby.evaluate("Thread.new { 1 }.value")).toBe(1);
});

test("runtimes share nothing and run at the same time", async () => {
  const [first, second] = [new Ruby(), new Ruby({ jit: false })];
  const results = [first.evaluate("$x = 1; sleep 0.01; $x"), second.evaluate("$x = 2; sleep 0.01; $x")];
  expect(await Promise.all(results)).toEqual([1, 2]);
});

test("Ractors last from one call to the next, and end with the runtime", async () => {
  const ruby = new Ruby();
  await ruby.evaluate("Warning[:experimental] = false; Ractor.new { loop {} }; R = Ractor.new { Ractor.receive + 1 }");
  expect(await ruby.evaluate("R.send(1).value")).toBe(2);
  await ruby.close();
});
