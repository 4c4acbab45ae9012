import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { methodOf } from "../../object/class-of.ts";
import { rubyError, withInspected } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import { Closure, extendContext } from "../../vm/proc.ts";
import { groups } from "./groups.ts";
import { forEachPart, isPlainData, portableOf } from "./portable.ts";
import { snapshotEnv } from "./procs.ts";

/** Graphs that have been found shareable, by their roots. That never stops being true. */
const verified = new WeakSet<RBasic>();
/** Smaller graphs are quicker to walk again than to remember. */
const WORTH_REMEMBERING = 16;

export function isolationError(message: string): RException {
  return rubyError("Ractor::IsolationError", message);
}

function isKnownShareable(object: RBasic): boolean {
  if (object.frozen) {
    if (object instanceof RString && object.shape.count === 0) return true;
    if (object instanceof Closure && object.context?.shareable === object) return true;
    if (verified.has(object) || groups().recognizes(object)) return true;
  }
  return !isPlainData(object) && (object instanceof RModule || portableOf(object)?.kind === "canonical");
}

function isShareableWhenFrozen(object: RBasic): boolean {
  return isPlainData(object) || portableOf(object)?.kind === "plain";
}

/** What one packing has learnt, so that it walks no part of a graph twice. */
export interface ShareabilityMemo {
  isShared(object: RBasic): boolean;
  readonly unshareable: Set<RBasic>;
}

/** Walks a graph as if it were a tree, which needs no table. Undefined if that reaches many objects. */
function judgeSmall(root: RBasic): boolean | undefined {
  const reached = [root];
  const reach = (part: Value): void => {
    if (part instanceof RBasic && !isKnownShareable(part)) reached.push(part);
  };
  for (const object of reached) {
    if (!object.frozen || !isShareableWhenFrozen(object)) return false;
    if (reached.length >= WORTH_REMEMBERING || partCount(object) > 4 * WORTH_REMEMBERING) return undefined;
    forEachPart(object, reach);
  }
  return true;
}

export function partCount(object: RBasic): number {
  return object instanceof RArray ? object.elements.length : object instanceof RHash ? object.size : 0;
}

export function isShareable(value: Value, memo?: ShareabilityMemo): boolean {
  if (!(value instanceof RBasic) || isKnownShareable(value)) return true;
  if (!value.frozen) return false;
  const verdict = judgeSmall(value);
  if (verdict !== undefined) return verdict;
  if (memo?.unshareable.has(value)) return false;
  // Each object, and the one that it was first reached from.
  const holders = new Map<RBasic, RBasic | null>().set(value, null);
  let holder: RBasic;
  const reach = (part: Value): void => {
    if (part instanceof RBasic && !isKnownShareable(part) && !holders.has(part) && !memo?.isShared(part)) {
      holders.set(part, holder);
    }
  };
  for (holder of holders.keys()) {
    if (!holder.frozen || !isShareableWhenFrozen(holder) || memo?.unshareable.has(holder)) {
      for (let link: RBasic | null = holder; link !== null; link = holders.get(link)!) memo?.unshareable.add(link);
      return false;
    }
    forEachPart(holder, reach);
  }
  if (holders.size >= WORTH_REMEMBERING) verified.add(value);
  return true;
}

/** `Ractor.make_shareable` */
export function* makeShareable(value: Value): Task {
  const work: RBasic[] = [];
  // Freezing marks the others as seen. One that is reached again is walked once more, which costs less than a table.
  const seenFrozen = new Set<RBasic>();
  const closures: Closure[] = [];
  const reach = (part: Value): void => {
    if (part instanceof RBasic && !isKnownShareable(part)) work.push(part);
  };
  let count = 0;
  reach(value);
  for (let object = work.pop(); object !== undefined; object = work.pop(), count++) {
    if (seenFrozen.has(object)) continue;
    if (object.frozen || object instanceof Closure) seenFrozen.add(object);
    if (object instanceof Closure) closures.push(isolateInPlace(object));
    else if (!isShareableWhenFrozen(object))
      throw withInspected(rubyError("Ractor::Error", "can not make shareable object for "), object);
    if (!object.frozen) {
      if (isBuiltin(methodOf(object, "freeze"))) freeze(object);
      else yield send(object, "freeze");
      if (!object.frozen) throw rubyError("Ractor::Error", "#freeze does not freeze object correctly");
    }
    // The first part is the next to be walked, as in CRuby.
    const first = work.length;
    forEachPart(object, reach);
    for (let left = first, right = work.length - 1; left < right; left++, right--) {
      [work[left], work[right]] = [work[right], work[left]];
    }
  }
  for (const closure of closures) verified.add(closure);
  if (count >= WORTH_REMEMBERING) verified.add(value as RBasic);
  return value;
}

function isolateInPlace(closure: Closure): Closure {
  if (!isShareable(closure.self)) throw withInspected(isolationError("Proc's self is not shareable: "), closure);
  return Object.assign(closure, {
    env: snapshotEnv(closure, closure.self),
    escaped: true,
    context: extendContext(closure.context, { isIsolated: true }),
  });
}

/** `Ractor.shareable_proc`: a copy with another `self`, which sees the outer variables as they are now. */
export function shareableCopy(closure: Closure, self: Value, isLambda: boolean): Closure {
  if (!isShareable(self)) throw withInspected(isolationError("self should be shareable: "), self);
  const context = extendContext(closure.context, { isIsolated: true });
  const copy = freeze(new Closure(closure.code, snapshotEnv(closure, self), self, isLambda, context));
  copy.escaped = true;
  return (context.shareable = copy);
}
