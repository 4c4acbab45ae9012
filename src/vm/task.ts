import { GENERATOR_PROTOTYPE, type Outcome, type Result, type Task, UNWIND, isTask } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { Frame, type Thrown } from "./frame.ts";
import type { NativeMethod } from "./native-method.ts";
import { BUILTIN_WEIGHT, Stop, vm } from "./state.ts";
import { raiseCaught, returnPastStaleCode, sampleOnReturn, saveFrame } from "./unwind.ts";

/** Each generator function has a prototype of its own, which makes looking this up on a Task slow. */
// oxlint-disable-next-line unbound-method -- It is called on a Task.
const nextOf = GENERATOR_PROTOTYPE.next;

class TaskFrame extends Frame {
  private readonly task: Task<Result>;
  private readonly method: NativeMethod | null;

  constructor(task: Task<Result>, method: NativeMethod | null) {
    super();
    this.task = task;
    this.method = method;
  }

  override get place(): NativeMethod | null {
    return this.method;
  }

  override resume(value: Value, depth: number): Result {
    const result = stepTask(this.task, this.method, depth + BUILTIN_WEIGHT, value, null);
    return vm.sampler?.due[0] && result !== UNWIND ? sampleOnReturn(result, this.method) : result;
  }

  override abort(thrown: Thrown, depth: number): Result {
    return stepTask(this.task, this.method, depth + BUILTIN_WEIGHT, null, thrown);
  }
}

/** Runs a Task as far as it goes now. `method` is what it shows in backtraces. A Task that is run only this way may return a Result, which saves throwing into it. */
export function runTask(task: Task<Result>, method: NativeMethod | null = null): Result {
  const depth = vm.depth;
  if (depth > vm.depthBudget) {
    vm.stop = Stop.Overflow;
    return saveFrame(new TaskFrame(task, method));
  }
  const result = stepTask(task, method, depth + BUILTIN_WEIGHT, null, null);
  vm.depth = depth;
  return result;
}

export function runOutcome(outcome: Outcome): Result {
  return isTask<Value>(outcome) ? runTask(outcome) : outcome;
}

function stepTask(
  task: Task<Result>,
  method: NativeMethod | null,
  depth: number,
  value: Value,
  thrown: Thrown | null,
): Result {
  for (;;) {
    let step: IteratorResult<Result, Result>;
    vm.depth = depth;
    try {
      step = thrown === null ? nextOf.call(task, value) : task.throw(thrown);
    } catch (caught) {
      // What only passes through was completed before it came in.
      if (caught === thrown) vm.jump = thrown;
      else raiseCaught(caught);
      return method === null ? UNWIND : method.unwinding();
    }
    const result = step.value === UNWIND ? UNWIND : returnPastStaleCode(step.value);
    if (step.done) return result;
    thrown = vm.jump;
    if (result !== UNWIND) value = result;
    else if (thrown === null) return saveFrame(new TaskFrame(task, method));
    vm.jump = null;
  }
}
