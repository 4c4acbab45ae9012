import { isKindOf } from "../../object/class-of.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RModule } from "../../object/module.ts";
import type { Result } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { currentThread, scheduler } from "../../scheduler/current.ts";
import { type InterruptTiming, checkInterrupts, interrupt, killOf } from "../../scheduler/interrupts.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { send } from "../../vm/call.ts";
import { Jump } from "../../vm/frame.ts";
import { core, primitives } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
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

primitives.method("push_mask", [param.hash, param.value], (_core, mask, hasBlock) => {
  if (hasBlock === false) throw argumentError("block is needed.");
  const rules = [];
  for (let at = mask.next(0); at >= 0; at = mask.next(at + 1))
    rules.push({ kind: mask.keyAt(at), timing: timingFrom(mask.valueAt(at)) });
  const self = currentThread();
  self.mask = { rules, outer: self.mask };
  return null;
});

primitives.method("check_interrupts", [], () => checkInterrupts(null), DIRECT);

primitives.method(
  "pop_mask",
  [],
  () => {
    const self = currentThread();
    self.mask = self.mask!.outer;
    return checkInterrupts(null);
  },
  DIRECT,
);

function isPending({ interrupts }: RThread, kind: Value | undefined): boolean {
  if (interrupts === null || kind === undefined) return interrupts !== null;
  if (!(kind instanceof RModule)) throw typeError("class or module required for rescue clause");
  return interrupts.some((pending) => !(pending instanceof Jump) && isKindOf(pending, kind));
}

thread.method("pending_interrupt?", [param.optionalValue], isPending);
thread.singletonMethod("pending_interrupt?", [param.optionalValue], (_class, kind) => isPending(currentThread(), kind));
