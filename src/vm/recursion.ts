import type { Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Context } from "./frame.ts";
import { vm } from "./state.ts";

/** For each operation, the objects that a fiber is inside of, each with the partners that it was entered with. */
const visits = new WeakMap<Context, Map<string, Map<Value, Value[]>>>();

function visitsOf(operation: string): Map<Value, Value[]> {
  let operations = visits.get(vm.context);
  if (operations === undefined) visits.set(vm.context, (operations = new Map()));
  let objects = operations.get(operation);
  if (objects === undefined) operations.set(operation, (objects = new Map()));
  return objects;
}

/**
 * CRuby's `rb_exec_recursive`. Runs `task`, unless this fiber is already inside `operation` for `object` (and for
 * `partner`, in a comparison). Then it gives undefined instead:
 *
 *   return (yield* guardRecursion("inspect", self, inspectElements(self))) ?? asciiString("[...]");
 */
export function* guardRecursion<T>(
  operation: string,
  object: Value,
  task: Task<T>,
  partner: Value = null,
): Task<T | undefined> {
  const objects = visitsOf(operation);
  let partners = objects.get(object);
  if (partners === undefined) objects.set(object, (partners = [partner]));
  else if (partners.includes(partner)) return undefined;
  else partners.push(partner);
  try {
    return yield* task;
  } finally {
    partners.pop();
    if (partners.length === 0) objects.delete(object);
  }
}

const cyclic = new WeakSet<Map<Value, Value[]>>();

/**
 * CRuby's `rb_exec_recursive_outer`. A cycle anywhere inside also makes the outermost call give undefined, so that
 * structures which are equal but enter their cycle at different depths give the same answer.
 */
export function* guardOuterRecursion<T>(operation: string, object: Value, task: Task<T>): Task<T | undefined> {
  const objects = visitsOf(operation);
  const isOutermost = objects.size === 0;
  if (isOutermost) cyclic.delete(objects);
  else if (cyclic.has(objects)) return undefined;
  const result = yield* guardRecursion(operation, object, task);
  if (result === undefined) cyclic.add(objects);
  return isOutermost && cyclic.has(objects) ? undefined : result;
}
