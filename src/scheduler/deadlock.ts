import { addressOf } from "../object/describe.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { captureBacktrace } from "../vm/backtrace.ts";
import { describeThread } from "./describe.ts";
import type { Gvl } from "./gvl.ts";

/** The `fatal` for a Ractor whose threads all wait for one another. It shows where each one is. */
export function deadlockError(gvl: Gvl): RException {
  const threads = gvl.listThreads();
  const lines = [
    "No live threads left. Deadlock?",
    `${threads.length} threads, ${threads.length} sleeps current:${addressOf(gvl.main)} main thread:${addressOf(gvl.main)}`,
  ];
  for (const thread of threads) {
    lines.push(`* ${describeThread(thread)}`);
    for (const { path, line, label } of captureBacktrace(thread.fiber.top).locations()) {
      lines.push(`   ${path}:${line}:in '${label}'`);
    }
  }
  return rubyError("fatal", `${lines.join("\n")}\n`);
}
