import { isKindOf } from "../../object/class-of.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RModule } from "../../object/module.ts";
import type { Result, Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { currentThread, scheduler } from "../../scheduler/current.ts";
import { type InterruptTiming, checkInterrupts, interrupt, killOf } from "../../scheduler/interrupts.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { send, yieldValue } from "../../vm/call.ts";
import { Jump } from "../../vm/frame.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Stop, vm } from "../../vm/state.ts";
import { jump, unwind } from "../../vm/unwind.ts";
import { exceptionToSend } from "../fiber/raise.ts";
import { checkThread } from "./group.ts";

const thread = core.class<RThread>("Thread");

thread.method("raise", [param.rest, param.keywords], function* (self, args, keywords) {
  if (!self.isAlive) return null;
  interrupt(self, yield* exceptionToSend(args, keywords));
  // As in CRuby, the target has its turn before the caller goes on.
  if (self === currentThread()) yield checkInterrupts(null);
  else if (scheduler().pass()) yield unwind(Stop.Suspend);
  return null;
});

function kill(target: RThread): Result {
  if (!target.isAlive || target.dying) return target;
  if (target === scheduler().mainThread) return send(vm.main, "exit");
  if (target !== currentThread()) {
    interrupt(target, killOf(target));
    return target;
  }
  target.dying = true;
  target.interrupts = null;
  return jump(killOf(target));
}

thread.method(["kill", "terminate", "exit"], [], kill);
thread.singletonMethod("kill", [param.value], (_class, target) => kill(checkThread(target)));
thread.singletonMethod("exit", [], () => kill(currentThread()));

function timingFrom(value: Value): InterruptTiming {
  const name = value instanceof RSymbol ? value.name : "";
  if (name === "immediate" || name === "on_blocking" || name === "never") return name;
  throw argumentError("unknown mask signature");
}

thread.singletonMethod("handle_interrupt", [param.hash, param.block], function* (_class, mask, block): Task {
  if (block === null) throw argumentError("block is needed.");
  const self = currentThread();
  const outer = self.mask;
  self.mask = { timings: new Map(mask.entries().map(([key, timing]) => [key, timingFrom(timing)])), outer };
  try {
    yield checkInterrupts(null);
    return yield yieldValue(block, null);
  } finally {
    self.mask = outer;
    yield checkInterrupts(null);
  }
});

function isPending({ interrupts }: RThread, kind: Value | undefined): boolean {
  if (interrupts === null || kind === undefined) return interrupts !== null;
  if (!(kind instanceof RModule)) throw typeError("class or module required for rescue clause");
  return interrupts.some((pending) => !(pending instanceof Jump) && isKindOf(pending, kind));
}

thread.method("pending_interrupt?", [param.optionalValue], isPending);
thread.singletonMethod("pending_interrupt?", [param.optionalValue], (_class, kind) => isPending(currentThread(), kind));
