import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentThread } from "../../scheduler/current.ts";
import { callerFrame } from "../../vm/stack.ts";
import { type Compiler, Stop, type Tracer, perVM, vm } from "../../vm/state.ts";
import { runTask } from "../../vm/task.ts";
import { unwind } from "../../vm/unwind.ts";
import type { TraceEvent } from "./event.ts";
import { type Hook, hooks, noteFiberSwitch, report, takeFiberSwitches } from "./hooks.ts";
import { abortTraced, runTraced } from "./stepper.ts";

/** Stands in for the JIT, and makes code that gets hot start counting again. */
export const NO_COMPILER: Compiler = {
  compileEntry: (code) => void (code.calls = 0),
  compileResume: () => null,
  compileContinuation: (_, reentry) => void (reentry.heat = 0),
};

const suspended = perVM<{ compiler: Compiler | null }>(() => ({ compiler: null }));

function* traceThread(body: () => Result): Task {
  const event = { env: null, line: 0, self: currentThread() };
  yield* report([{ name: "thread_begin", ...event }]);
  try {
    return yield body();
  } finally {
    yield* report([{ name: "thread_end", ...event }]);
  }
}

function* traceFiber(body: () => Result): Task {
  yield* report(takeFiberSwitches({ env: null, line: 0 }));
  return yield body();
}

function* traceCompiled(source: Value): Task {
  if (!hooks().some((hook) => hook.events.has("script_compiled"))) return null;
  const frame = yield* callerFrame();
  if (frame === null) return null;
  const { env, place } = frame;
  const event: TraceEvent = {
    name: "script_compiled",
    env,
    self: env.self,
    line: place.instruction.line,
    value: source,
  };
  return yield* report([event]);
}

const TRACER: Tracer = {
  run: runTraced,
  abort: abortTraced,
  startFiber: (body) =>
    currentThread().rootFiber === vm.context ? runTask(traceThread(body)) : runTask(traceFiber(body)),
  switchedFiber: noteFiberSwitch,
  compiled: traceCompiled,
};

export function* addHook(hook: Hook): Task {
  const targeted = hooks().findIndex((other) => other.sequences !== null);
  hooks().splice(hook.sequences === null ? 0 : targeted < 0 ? hooks().length : targeted, 0, hook);
  if (vm.tracer === null) {
    vm.tracer = TRACER;
    suspended().compiler = vm.compiler;
    vm.compiler = NO_COMPILER;
    vm.untraced.invalidate();
  }
  // Frames on the JavaScript stack may be running untraced.
  return yield unwind(Stop.Flush);
}

export function removeHook(hook: Hook): void {
  hooks().splice(hooks().indexOf(hook), 1);
  if (hooks().length > 0) return;
  vm.tracer = null;
  vm.compiler = suspended().compiler;
}
