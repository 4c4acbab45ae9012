import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { argumentError, checkFrozen } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import type { Integer, Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { equal, inspect, respondsTo } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { perVM } from "../../vm/state.ts";
import { isWarningOn, warn } from "../../vm/warnings.ts";
import { objectId } from "../basic-object/index.ts";
import { errorReport } from "../exception/report.ts";
import { RMethod } from "../method/method-object.ts";
import { requireBlock } from "../proc/create.ts";
import { writeToStderr } from "../warning/index.ts";

const objectSpace = core.module("ObjectSpace");

const state = perVM(() => {
  /** The ids of objects that have been collected. */
  const due: Integer[] = [];
  return { due, byId: new Map<Integer, Value[]>(), registry: new FinalizationRegistry<Integer>((id) => due.push(id)) };
});

function setFinalizers(object: RBasic, finalizers: Value[]): void {
  const { byId, registry } = state();
  const id = objectId(object);
  if (!byId.has(id)) registry.register(object, id);
  byId.set(id, finalizers);
  finalized.add(object);
}

/** Spares each `dup` from giving its source an id. */
const finalized = new WeakSet<RBasic>();

export function copyFinalizers(source: RBasic, copy: RBasic): void {
  const finalizers = state().byId.size > 0 && finalized.has(source) && state().byId.get(objectId(source));
  if (finalizers) setFinalizers(copy, finalizers);
}

function* finalize(id: Integer): Task<void> {
  const finalizers = state().byId.get(id) ?? [];
  state().byId.delete(id);
  for (const finalizer of finalizers) {
    try {
      yield send(finalizer, "call", id);
    } catch (thrown) {
      if (!(thrown instanceof RException)) throw thrown;
      if (!isWarningOn("always")) continue;
      yield* warn(`Exception in finalizer ${(yield* inspect(finalizer)).text}`);
      yield* writeToStderr(yield* errorReport(thrown));
    }
  }
}

/** Runs the finalizers of the objects that have been collected. */
export function* runDueFinalizers(): Task<void> {
  for (const id of state().due.splice(0)) yield* finalize(id);
}

/** Runs every finalizer that is left, when the program ends. */
export function* runAllFinalizers(): Task<void> {
  for (const id of state().byId.keys()) yield* finalize(id);
}

objectSpace.moduleFunction(
  "define_finalizer",
  [param.value, param.optionalValue, param.block],
  function* (_, object, given, block) {
    if (!(object instanceof RBasic)) throw argumentError(`cannot define finalizer for ${className(object)}`);
    checkFrozen(object);
    const finalizer = given === undefined ? requireBlock(block) : given;
    if (!(yield* respondsTo(finalizer, "call", true))) {
      throw argumentError(`wrong type argument ${className(finalizer)} (should be callable)`);
    }
    const holder =
      finalizer instanceof Closure ? finalizer.self : finalizer instanceof RMethod ? finalizer.receiver : finalizer;
    if (holder === object) yield* warn("finalizer references object to be finalized");
    yield* runDueFinalizers();
    const known = state().byId.get(objectId(object)) ?? [];
    for (const other of known) if (yield* equal(other, finalizer)) return new RArray([0, other]);
    setFinalizers(object, [...known, finalizer]);
    return new RArray([0, finalizer]);
  },
);

objectSpace.moduleFunction("undefine_finalizer", [param.value], (_, object) => {
  checkFrozen(object);
  state().byId.delete(objectId(object));
  return object;
});
