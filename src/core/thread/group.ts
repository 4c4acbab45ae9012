import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { currentThread } from "../../scheduler/current.ts";
import { threadError } from "../../scheduler/mutex.ts";
import { RThread } from "../../scheduler/thread.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";

class RThreadGroup extends RBasic {
  enclosed: boolean = false;
}

const defaultGroup = perVM(() => new RThreadGroup(instanceShapeOf(classNamed("ThreadGroup"))));

function groupOf(thread: RThread): RThreadGroup {
  return (thread.group as RThreadGroup | null) ?? defaultGroup();
}

export function checkGroupAdmits(): void {
  if (groupOf(currentThread()).frozen) throw threadError("can't start a new thread (frozen thread group)");
}

export function checkThread(value: Value): RThread {
  if (value instanceof RThread) return value;
  throw typeError(`wrong argument type ${className(value)} (expected VM/thread)`);
}

const group = core.class<RThreadGroup>("ThreadGroup", { allocate: (shape) => new RThreadGroup(shape) });
group.constant("Default", defaultGroup);

group.method("add", [param.value], (self, given) => {
  const thread = checkThread(given);
  for (const [side, direction] of [
    [self, "to"],
    [groupOf(thread), "from"],
  ] as const) {
    if (side.frozen) throw threadError(`can't move ${direction} the frozen thread group`);
    if (side.enclosed) throw threadError(`can't move ${direction} the enclosed thread group`);
  }
  thread.group = self;
  return self;
});

group.method("list", [], (self) => {
  return new RArray(
    currentThread()
      .gvl.listThreads()
      .filter((thread) => groupOf(thread) === self),
  );
});

group.method("enclose", [], (self) => {
  self.enclosed = true;
  return self;
});

group.method("enclosed?", [], (self) => self.enclosed);

core.class<RThread>("Thread").method("group", [], groupOf);
