import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { isKindOf } from "../../object/class-of.ts";
import { className, moduleName, serialOf } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { RClass } from "../../object/module.ts";
import type { Result, Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { currentThread, scheduler } from "../../scheduler/current.ts";
import { describeThread, description, placeOf, statusOf } from "../../scheduler/describe.ts";
import { startThread, threadDefaults } from "../../scheduler/lifecycle.ts";
import { threadError } from "../../scheduler/mutex.ts";
import { reasons } from "../../scheduler/reason.ts";
import { RThread, ThreadState } from "../../scheduler/thread.ts";
import { WaitList } from "../../scheduler/wait-list.ts";
import { Wait } from "../../scheduler/wait.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { sendWith } from "../../vm/call.ts";
import { toDouble } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { DIRECT, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { raise } from "../../vm/unwind.ts";
import { declareBacktraces } from "../fiber/backtrace.ts";
import { checkGroupAdmits } from "./group.ts";

const MAX_PRIORITY = 3;
const FORWARDED = [param.rest, param.keywords, param.block] as const;

const thread = core.class<RThread>("Thread", { allocate: null });
core.class("ThreadError", { superclass: "StandardError" });

function allocateThread(klass: RClass): RThread {
  return new RThread(instanceShapeOf(klass), currentThread().gvl);
}

function initialize(self: RThread, args: Value[], keywords: RHash | undefined, block: RProc | null): RThread {
  if (block === null) throw threadError("must be called with a block");
  if (self.state !== ThreadState.New)
    throw threadError(`already initialized thread${placeOf(self.block).replace(" ", " - ")}`);
  checkGroupAdmits();
  startThread(self, block, args, keywords);
  return self;
}

thread.method("initialize", FORWARDED, initialize);

const startsPlainly = builtinFinderByShape("initialize", { "Thread#initialize": true });

thread.singletonMethod("new", FORWARDED, (klass, args, keywords, block) => {
  const created = allocateThread(klass);
  if (startsPlainly(created.shape)) return initialize(created, args, keywords, block);
  return (function* (): Task {
    yield sendWith(created, "initialize", args, keywords, block);
    if (created.state !== ThreadState.New) return created;
    throw threadError(`uninitialized thread - check '${moduleName(klass)}#initialize'`);
  })();
});

thread.singletonMethod(["start", "fork"], FORWARDED, (klass, args, keywords, block) => {
  if (block === null) throw argumentError("tried to create Proc object without a block");
  return initialize(allocateThread(klass), args, keywords, block);
});

thread.singletonMethod("current", [], currentThread, LEAF);
thread.singletonMethod("main", [], () => currentThread().gvl.main);
thread.singletonMethod("list", [], () => new RArray(currentThread().gvl.listThreads()));

function outcomeOf(target: RThread, wantsValue: boolean): Result {
  if (target.error !== null) return raise(target.error);
  return wantsValue ? target.value : target;
}

class JoinWait extends Wait {
  private readonly wantsValue: boolean;

  constructor(target: RThread, wantsValue: boolean, timeoutMs: number) {
    super(reasons.join, target, (target.joiners ??= new WaitList()), timeoutMs);
    this.wantsValue = wantsValue;
  }

  protected override attempt(): Result | undefined {
    const target = this.blocker as RThread;
    return target.finished ? outcomeOf(target, this.wantsValue) : undefined;
  }

  protected override expire(): Result {
    return null;
  }
}

function join(target: RThread, wantsValue: boolean, timeoutMs: number): Result {
  if (target.finished) return outcomeOf(target, wantsValue);
  if (target === currentThread()) return raise(threadError("Target thread must not be current thread"));
  if (target === target.gvl.main) return raise(threadError("Target thread must not be main thread"));
  return timeoutMs <= 0 ? null : new JoinWait(target, wantsValue, timeoutMs).block();
}

function* joinWithin(target: RThread, limit: Value): Task {
  if (!isKindOf(limit, classes.Numeric))
    throw typeError(`timeout must be non-negative Float or Integer: ${className(limit)}`);
  return yield join(target, false, (yield* toDouble(limit)) * 1000 || 0);
}

thread.method("join", [param.optionalValue], (self, limit = null) =>
  limit === null ? join(self, false, Infinity) : joinWithin(self, limit),
);
thread.method("value", [], (self) => join(self, true, Infinity), DIRECT);

thread.method("alive?", [], (self) => self.isAlive, LEAF);
thread.method("stop?", [], (self) => self.finished || self.state === ThreadState.Blocked);
thread.method("status", [], (self) => (self.isAlive ? newString(statusOf(self)) : self.error === null ? false : null));
thread.method(["to_s", "inspect"], [], (self) => description(describeThread(self)));
// Threads are green, so a number that no other living thread has stands for the system's.
thread.method("native_thread_id", [], (self) => (self.isAlive ? serialOf(self) : null));

declareBacktraces(thread, (self) => (self.isAlive ? self.fiber : null));

thread.method("name", [], (self) => self.name);
thread.method("name=", [param.nullable(param.string)], (self, name) => {
  if (name !== null && !name.encoding.asciiCompatible) {
    throw argumentError(`ASCII incompatible encoding (${name.encoding.name})`);
  }
  if (name?.bytes.includes("\0")) throw argumentError("string contains null byte");
  return (self.name = name && freeze(new RString(name.bytes, name.encoding)));
});

thread.method("priority", [], (self) => self.priority);
thread.method("priority=", [param.int], (self, priority) => {
  return (self.priority = Math.max(Math.min(priority, MAX_PRIORITY), -MAX_PRIORITY));
});

for (const [name, field] of [
  ["report_on_exception", "reportsException"],
  ["abort_on_exception", "abortsOnException"],
] as const) {
  thread.method(name, [], (self) => self[field]);
  thread.method(`${name}=`, [param.value], (self, value) => (self[field] = isTruthy(value)));
  thread.singletonMethod(name, [], () => threadDefaults()[field]);
  thread.singletonMethod(`${name}=`, [param.value], (_class, value) => (threadDefaults()[field] = isTruthy(value)));
}

thread.singletonMethod("ignore_deadlock", [], () => !scheduler().detectsDeadlock);
thread.singletonMethod("ignore_deadlock=", [param.value], (_class, value) => {
  scheduler().detectsDeadlock = !isTruthy(value);
  return value;
});
