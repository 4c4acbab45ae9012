import { argumentError, runtimeError } from "../../object/errors.ts";
import { currentFiberScheduler, currentThread } from "../../scheduler/current.ts";
import { closeFiberScheduler } from "../../scheduler/lifecycle.ts";
import { sendWith } from "../../vm/call.ts";
import { respondsTo } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";

const REQUIRED_HOOKS = ["block", "unblock", "io_wait", "kernel_sleep"];

const fiber = core.class("Fiber");

fiber.singletonMethod("scheduler", [], () => currentThread().fiberScheduler);
fiber.singletonMethod("current_scheduler", [], currentFiberScheduler);

fiber.singletonMethod("set_scheduler", [param.value], function* (_class, hooks) {
  if (hooks !== null) {
    for (const hook of REQUIRED_HOOKS) {
      if (!(yield* respondsTo(hooks, hook))) throw argumentError(`Scheduler must implement #${hook}`);
    }
    if (!(yield* respondsTo(hooks, "fiber_interrupt"))) yield* warn("Scheduler should implement #fiber_interrupt");
  }
  yield* closeFiberScheduler();
  return (currentThread().fiberScheduler = hooks);
});

fiber.singletonMethod("schedule", [param.rest, param.keywords, param.block], (_class, args, keywords, block) => {
  const hooks = currentThread().fiberScheduler;
  if (hooks === null) throw runtimeError("No scheduler is available!");
  return sendWith(hooks, "fiber", args, keywords, block);
});
