import type { RFiber } from "../../scheduler/fiber.ts";
import type { Result, Task } from "../../object/result.ts";
import { captureBacktrace } from "../../vm/backtrace.ts";
import { ActionFrame } from "../../vm/frame.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { savedFrames } from "../../vm/stack.ts";
import { Stop, vm } from "../../vm/state.ts";
import { runTask } from "../../vm/task.ts";
import { saveFrame, unwind } from "../../vm/unwind.ts";
import { locationObjects, locationStrings, selectLocations } from "../exception/backtrace.ts";

/** Declares `backtrace` and `backtrace_locations`. `fiberOf` gives null for a receiver that has ended. */
export function declareBacktraces<Self>(owner: ModuleDeclaration<Self>, fiberOf: (self: Self) => RFiber | null): void {
  for (const [name, present] of [
    ["backtrace", locationStrings],
    ["backtrace_locations", locationObjects],
  ] as const) {
    owner.method(name, [param.optionalValue, param.optionalValue], (self, start, length): Result => {
      function* read(): Task {
        const fiber = fiberOf(self);
        if (fiber === null) return null;
        const top = fiber === vm.context ? yield* savedFrames() : fiber.top;
        const selected = yield* selectLocations(captureBacktrace(top).locations(), start ?? 0, length);
        return selected && present(selected);
      }
      // The fiber may be this one or one of its resumers, so every frame moves to the heap first, this call's included.
      unwind(Stop.Flush);
      return saveFrame(new ActionFrame(() => runTask(read())));
    });
  }
}
