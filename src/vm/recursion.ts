import type { Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Context } from "./frame.ts";
import { perVM, vm } from "./state.ts";

/** Up to this depth the objects are searched one by one, which is far cheaper than keeping them in a Map. */
const SHALLOW = 16;

/** The objects that a fiber is inside of for one operation, each with the partner that it was entered with. */
class Visits {
  depth: number = 0;
  /** Whether a cycle has been met since the outermost call began. */
  metCycle: boolean = false;
  private readonly objects: Value[] = [];
  private readonly partners: Value[] = [];
  private readonly deeper: Map<Value, Value[]> = new Map();

  /** False if it is there already. */
  enter(object: Value, partner: Value): boolean {
    const { objects, partners, depth } = this;
    for (let index = 0; index < depth && index < SHALLOW; index++) {
      if (objects[index] === object && partners[index] === partner) return false;
    }
    if (depth < SHALLOW) {
      objects[depth] = object;
      partners[depth] = partner;
    } else {
      const earlier = this.deeper.get(object);
      if (earlier?.includes(partner)) return false;
      if (earlier === undefined) this.deeper.set(object, [partner]);
      else earlier.push(partner);
    }
    this.depth++;
    return true;
  }

  leave(object: Value): void {
    const depth = --this.depth;
    if (depth < SHALLOW) this.objects[depth] = this.partners[depth] = null;
    else if (this.deeper.get(object)!.length === 1) this.deeper.delete(object);
    else this.deeper.get(object)!.pop();
  }
}

const visits = perVM(() => new WeakMap<Context, Map<string, Visits>>());

function visitsOf(operation: string): Visits {
  let operations = visits().get(vm.context);
  if (operations === undefined) visits().set(vm.context, (operations = new Map()));
  let found = operations.get(operation);
  if (found === undefined) operations.set(operation, (found = new Visits()));
  return found;
}

/** The running fiber's Visits for an operation that is too hot for a Task. Its user leaves whatever it has entered. */
export function visitsFinder(operation: string): () => Visits {
  const last = perVM((): { context: Context | null; visits: Visits | null } => ({ context: null, visits: null }));
  return () => {
    const known = last();
    if (known.context !== vm.context) {
      known.context = vm.context;
      known.visits = visitsOf(operation);
    }
    return known.visits!;
  };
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
  const inside = visitsOf(operation);
  if (!inside.enter(object, partner)) return undefined;
  try {
    return yield* task;
  } finally {
    inside.leave(object);
  }
}

/**
 * CRuby's `rb_exec_recursive_outer`. A cycle anywhere inside also makes the outermost call give undefined, so that
 * structures which are equal but enter their cycle at different depths give the same answer.
 */
export function* guardOuterRecursion<T>(operation: string, object: Value, task: Task<T>): Task<T | undefined> {
  const inside = visitsOf(operation);
  const isOutermost = inside.depth === 0;
  if (isOutermost) inside.metCycle = false;
  else if (inside.metCycle) return undefined;
  const result = yield* guardRecursion(operation, object, task);
  if (result === undefined) inside.metCycle = true;
  return isOutermost && inside.metCycle ? undefined : result;
}
