import { typeError } from "../../object/errors.ts";
import { RClass, type RModule } from "../../object/module.ts";
import type { Result, Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { callProc } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RProc } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { type EventName, bindingOfEvent, methodOfEvent } from "./event.ts";
import { type Hook, hooks, reporting } from "./hooks.ts";
import { addHook, removeHook } from "./tracer.ts";

/** Only trace functions use this set, so it also tells their hooks from a TracePoint's. */
const EVENTS: ReadonlySet<EventName> = new Set([
  "line",
  "call",
  "return",
  "c_call",
  "c_return",
  "class",
  "end",
  "raise",
]);

function shownOwner(owner: RModule): Value {
  return owner instanceof RClass && owner.isSingleton ? (owner.attached as Value) : owner;
}

function callTraceFunction(proc: RProc): Result {
  const event = reporting.get(vm.context)!;
  const method = methodOfEvent(event);
  const place = [newString(event.name.replace("_", "-")), newString(event.env!.code.sequence.path), event.line];
  return callProc(proc, [
    ...place,
    method && symbol(method.name),
    bindingOfEvent(event),
    method && shownOwner(method.owner),
  ]);
}

function* add(thread: RThread | null, proc: Value): Task {
  if (!(proc instanceof RProc)) throw typeError("trace_func needs to be Proc");
  const hook: Hook = { events: EVENTS, thread, sequences: null, line: null, run: () => callTraceFunction(proc) };
  yield* addHook(hook);
  return proc;
}

function replace(thread: RThread | null, proc: Value): Task | null {
  hooks()
    .filter((hook) => hook.events === EVENTS && hook.thread === thread)
    .forEach(removeHook);
  return proc === null ? null : add(thread, proc);
}

core.module("Kernel").moduleFunction("set_trace_func", [param.value], (_, proc) => replace(null, proc));
core.class<RThread>("Thread").method("set_trace_func", [param.value], replace);
core.class<RThread>("Thread").method("add_trace_func", [param.value], add);
