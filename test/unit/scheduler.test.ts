import { expect, test } from "vitest";
import { SharedFlags, SharedLog } from "../../src/host/shared-memory.ts";
import { Deque } from "../../src/scheduler/deque.ts";
import { type Timer, Timers } from "../../src/scheduler/timers.ts";

function seededRandom(seed: number): (limit: number) => number {
  return (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
}

test("a Deque agrees with an array", () => {
  const random = seededRandom(1);
  const deque = new Deque<number>();
  const model: number[] = [];
  for (let step = 0; step < 2000; step++) {
    if (model.length === 0 || random(5) < 3) {
      deque.push(step);
      model.push(step);
    } else {
      const index = random(model.length);
      expect(deque.take(index)).toBe(model.splice(index, 1)[0]);
    }
  }
  expect(deque.toArray()).toEqual(model);
});

test("timers come due in order, whichever are removed", () => {
  const random = seededRandom(2);
  const timers = new Timers<Timer>();
  const live: Timer[] = [];
  for (let step = 0; step < 2000; step++) {
    if (live.length > 0 && random(3) === 0) timers.remove(live.splice(random(live.length), 1)[0]);
    else timers.add(live[live.push({ deadline: random(500), timerIndex: -1 }) - 1]);
    expect(timers.nextDeadline).toBe(Math.min(...live.map((timer) => timer.deadline)));
  }
});

test("flags and the log grow, and every view of them sees it", () => {
  const flagMemory = SharedFlags.allocate();
  const [setter, tester] = [new SharedFlags(flagMemory), new SharedFlags(flagMemory)];
  expect([tester.has(1e6), setter.set(1e6), tester.set(1e6), tester.has(1e6 + 1)]).toEqual([false, true, false, false]);

  const logMemory = SharedLog.allocate();
  const [author, reader] = [new SharedLog(logMemory), new SharedLog(logMemory)];
  const entries = ["日本", "x".repeat(10_000)];
  for (const entry of entries) author.append(() => entry);
  expect([reader.next(), reader.next(), reader.hasUnread]).toEqual([...entries, false]);
});
