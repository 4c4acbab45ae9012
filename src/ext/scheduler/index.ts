import { ioParam } from "../../core/io/io.ts";
import { awaitAny, readyEvents, watch } from "../../core/io/wait.ts";
import { allocate } from "../../object/allocation.ts";
import { typeName } from "../../object/describe.ts";
import { isError, typeError } from "../../object/errors.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { currentThread } from "../../scheduler/current.ts";
import { RFiber } from "../../scheduler/fiber.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { sendWith, yieldValue } from "../../vm/call.ts";
import { type ModuleDeclaration, defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { FiberLoop } from "./fiber-loop.ts";

function checkFiber(value: Value): RFiber {
  if (value instanceof RFiber) return value;
  throw typeError(`wrong argument type ${typeName(value)} (expected fiber)`);
}

function untilUnblocked(): void {}

// Children, name lookups and `IO.select` need no hook, as the runtime's own waits come to `FiberLoop#wait`.
function declareHooks(loop: ModuleDeclaration<FiberLoop>): void {
  loop.method("fiber", [param.keywords, param.block], function* (self, options, block) {
    const fiber = checkFiber(yield sendWith(classNamed("Fiber"), "new", [], options, block));
    yield self.start(fiber);
    return fiber;
  });

  loop.method("block", [param.value, param.optionalValue], function* (self, _blocker, timeout) {
    return yield* self.wait("queue", untilUnblocked, yield* toInterval(timeout));
  });

  loop.method("unblock", [param.value, param.value], (self, _blocker, fiber) => {
    self.unblock(checkFiber(fiber));
    return null;
  });

  loop.method("kernel_sleep", [param.optionalValue], function* (self, duration) {
    yield* self.wait("sleep", untilUnblocked, yield* toInterval(duration));
    return true;
  });

  loop.method("yield", [], function* (self) {
    yield* self.wait("sleep", untilUnblocked, 0);
    return null;
  });

  loop.method("io_wait", [ioParam, param.int, param.optionalValue], function* (self, io, events, timeout) {
    const interest = { io, events };
    const timeoutMs = yield* toInterval(timeout);
    if (timeoutMs !== Infinity) yield* awaitAny([interest], timeoutMs);
    else
      while (readyEvents(interest) === 0) yield* self.wait("io", (notify) => watch(io, { events, notify }), Infinity);
    return readyEvents(interest) || false;
  });

  loop.method("fiber_interrupt", [param.value, param.value], (self, fiber, exception) =>
    self.interrupt(checkFiber(fiber), [exception]),
  );

  loop.method("timeout_after", [param.value, param.rest, param.block], function* (self, duration, failure, block) {
    return yield* self.within(yield* toInterval(duration), failure, () => yieldValue(block, duration));
  });
}

function* run(self: FiberLoop): Task {
  yield* self.run();
  return null;
}

defineExtension("rutile/scheduler", (library) => {
  const loop = library.class<FiberLoop>("Rutile::Scheduler", { allocate: (shape) => new FiberLoop(shape) });
  declareHooks(loop);
  loop.method("run", [], run);

  // A thread that was told to stop must not go on to serve its fibers.
  loop.method("close", [], (self) =>
    currentThread().dying || isError(vm.context.baseException, "SignalException") ? null : run(self),
  );

  library
    .class("Fiber")
    .singletonMethod("schedule", [param.rest, param.keywords, param.block], (_class, args, keywords, block) => {
      const hooks = (currentThread().fiberScheduler ??= allocate(classNamed("Rutile::Scheduler") as RClass));
      return sendWith(hooks, "fiber", args, keywords, block);
    });
});
