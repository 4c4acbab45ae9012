import type { Result } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiberScheduler, scheduler } from "../../scheduler/current.ts";
import { primitives } from "../../vm/library.ts";
import { DIRECT, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { StandIn } from "../../vm/stand-in.ts";
import { QueueWait, type RQueue } from "./storage.ts";

export const POP = new StandIn("__pop");
export const PUSH = new StandIn("__push");
export const SIZED_PUSH = new StandIn("__sized_push");

/** With no time limit. It goes to the stand-in if it will call a fiber scheduler. */
export function pop(queue: RQueue): Result {
  const hooks = queue.items.size === 0 ? currentFiberScheduler() : (queue.producers.first?.hookedBy ?? null);
  return hooks === null ? queue.pop(Infinity) : POP.call(queue, []);
}

export function push(queue: RQueue, item: Value, standIn: StandIn): Result {
  const hooks = queue.isFull ? currentFiberScheduler() : (queue.consumers.first?.hookedBy ?? null);
  return hooks === null ? queue.push(item, Infinity) : standIn.call(queue, [item]);
}

const QUEUE = param.value as param.Parameter<unknown> as param.Parameter<RQueue>;
/** It is no Ruby object, and goes only from one of these primitives to another. */
const WAIT = param.value as param.Parameter<unknown> as param.Parameter<QueueWait>;

function hookedWait(queue: RQueue, item: Value | undefined): Value {
  return currentFiberScheduler() === null ? null : (QueueWait.begin(queue, item, Infinity) as unknown as Value);
}

primitives.method(
  "queue_wait_to_pop",
  [QUEUE],
  (_, queue) => (queue.blocksPop ? hookedWait(queue, undefined) : null),
  LEAF,
);
primitives.method(
  "queue_wait_to_push",
  [QUEUE],
  (_, queue) => (queue.blocksPush ? hookedWait(queue, null) : null),
  LEAF,
);
primitives.method("queue_wait_turn", [WAIT], (_, wait) => wait.nextTurn(), LEAF);
primitives.method("queue_wait_cancel", [WAIT], (_, wait) => (wait.cancel(), null), LEAF);

primitives.method(
  "queue_take",
  [QUEUE],
  (_, queue) => (queue.items.size > 0 ? queue.take() : queue.pop(Infinity)),
  DIRECT,
);
primitives.method(
  "queue_add",
  [QUEUE, param.value],
  (_, queue, item) => (queue.closed || queue.isFull ? queue.push(item, Infinity) : queue.add(item)),
  DIRECT,
);

primitives.method("any_woken?", [], () => scheduler().unblocks.size > 0, LEAF);
primitives.method("woken_hooks", [], () => scheduler().unblocks.first.hookedBy, LEAF);
primitives.method("woken_blocker", [], () => scheduler().unblocks.first.blocker, LEAF);
primitives.method("shift_woken_fiber", [], () => scheduler().unblocks.shift().fiber, LEAF);
