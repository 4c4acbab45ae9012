import { standardLibraryDirectory } from "../../host/assets.ts";
import { errorCode } from "../../host/errors.ts";
import { absolutePath, directoryOf, readFile, realPath } from "../../host/files.ts";
import { newModule } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { currentThread } from "../../scheduler/current.ts";
import { RMutex } from "../../scheduler/mutex.ts";
import { send } from "../../vm/call.ts";
import { runSequence } from "../../vm/definitions.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core, extensionRequirements, installExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Scope, topScope } from "../../vm/scope.ts";
import { callerFrame } from "../../vm/stack.ts";
import { perVM, vm } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { cloneObject } from "../kernel/copy.ts";
import { adoptMethods } from "../kernel/main.ts";
import { cachingEvals } from "./cache.ts";
import { compileSource, precompiledFile, sequenceFor } from "./compile.ts";
import { covered } from "./coverage.ts";
import {
  type Feature,
  candidates,
  findFeature,
  isExplicitPath,
  isLoadable,
  loadPath,
  loadedFeatures,
  pathText,
  searchDirectories,
} from "./features.ts";
import { activateGemWith, adapterAfter, reasonForMissing, reservedFeature } from "./gems.ts";

const kernel = core.module("Kernel");

function loadError(name: string, reason?: string): RException {
  return rubyError("LoadError", `cannot load such file -- ${name}${reason ? ` (${reason})` : ""}`, {
    path: newString(name),
  });
}

function readSource(path: string): Uint8Array {
  try {
    return readFile(path);
  } catch (thrown) {
    throw errorCode(thrown) === null ? thrown : loadError(path);
  }
}

/** With a `wrapper`, the file's definitions go there, and it runs on a copy of `main`. */
function* loadFile(path: string, real: string | null, wrapper: RModule | null): Task<void> {
  const { bytecode } =
    (yield* precompiledFile(path)) ?? (yield* compileSource(readSource(path), { kind: "top", path, realPath: real }));
  if (vm.tracer !== null) yield* vm.tracer.compiled(null);
  const self = wrapper === null ? vm.main : yield* cloneObject(vm.main, null);
  const scope = wrapper === null ? topScope() : new Scope(wrapper, topScope());
  if (wrapper !== null) yield send(wrapper, "extend_object", self);
  scope.visibility = "private";
  const sequence = sequenceFor(covered(bytecode, () => readSource(path)));
  yield* cachingEvals(path, () => runSequence(sequence, self, scope));
}

/** Lets one thread at a time do something that must happen once. */
export class LoadLock {
  private readonly mutex: RMutex = new RMutex(classNamed("Thread::Mutex").rootShape());

  get isHeld(): boolean {
    return this.mutex.owner !== null;
  }

  get isHeldHere(): boolean {
    return this.mutex.owner?.thread === currentThread();
  }

  *around<T>(task: Task<T>): Task<T> {
    // A trap handler may not wait for a lock, but it may take a free one, and so use an autoloaded constant.
    if (!this.mutex.tryLock(currentThread())) yield this.mutex.lock();
    try {
      return yield* task;
    } finally {
      yield this.mutex.unlock();
    }
  }
}

const featureLocks = perVM(() => new Map<string, LoadLock>());

export function isLoadingHere(feature: Feature): boolean {
  return featureLocks().get(feature.path)?.isHeldHere ?? false;
}

function* loadExtension(name: string): Task<void> {
  for (const required of extensionRequirements(name)) yield send(vm.main, "require", newString(required));
  installExtension(name);
}

function* loadFeature({ kind, path, realPath: real = path }: Feature): Task<boolean> {
  // The thread that held the lock before may have loaded it.
  if (loadedFeatures().current().has(path)) return false;
  if (kind === "so") yield* loadExtension(path.slice(0, -".so".length));
  else yield* loadFile(path, real, null);
  loadedFeatures().add(path, real);
  const adapter = adapterAfter(path);
  if (adapter !== undefined) yield* requireFeature(adapter);
  return true;
}

function* missingFeature(name: string): Task<RException> {
  const library = candidates(name.replace(/(\.so)?$/, ".so"), yield* searchDirectories(name)).find(isLoadable);
  const reason = yield* reasonForMissing(name);
  return loadError(name, reason ?? (library && `${library} is a C extension, which rutile cannot load`));
}

function* resolveFeature(name: string): Task<Feature> {
  const reserved = reservedFeature(name);
  const feature =
    reserved === undefined
      ? findFeature(name, yield* searchDirectories(name))
      : findFeature(reserved, [standardLibraryDirectory()]);
  if (feature !== null) return feature;
  const inGem =
    !isExplicitPath(name) && (yield* activateGemWith(name)) && findFeature(name, yield* searchDirectories(name));
  if (!inGem) throw yield* missingFeature(name);
  return inGem;
}

/** `Kernel#require`, whatever a program has done to that method. */
export function* requireFeature(name: string): Task<boolean> {
  if (vm.isolation !== null) return isTruthy(yield* vm.isolation.askMain("require", newString(name)));
  const feature = yield* resolveFeature(name);
  if (feature.isLoaded) return false;
  if (isLoadingHere(feature)) {
    yield* warn(`loading in progress, circular require considered harmful - ${feature.path}`, "verbose");
    return false;
  }
  const lock = featureLocks().get(feature.path) ?? new LoadLock();
  featureLocks().set(feature.path, lock);
  return yield* lock.around(loadFeature(feature));
}

kernel.moduleFunction("require", [param.value], function* (_, name) {
  return yield* requireFeature(yield* pathText(name));
});

kernel.moduleFunction("require_relative", [param.value], function* (_, name) {
  const sequence = (yield* callerFrame())?.origin.sequence;
  const base = sequence?.realPath ?? (sequence?.kind === "main" ? undefined : sequence?.path);
  if (base === undefined || base.startsWith("(eval at ")) throw rubyError("LoadError", "cannot infer basepath");
  return yield* requireFeature(absolutePath(yield* pathText(name), directoryOf(base)));
});

kernel.moduleFunction("load", [param.value, param.optionalValue], function* (_, given, wrap = false) {
  const name = yield* pathText(given);
  const found = candidates(name, yield* searchDirectories(name)).find(isLoadable);
  if (found === undefined && !isLoadable(name)) throw loadError(name);
  const isModule = wrap instanceof RModule && !(wrap instanceof RClass);
  const path = found === undefined || /^\.\.?\//.test(name) ? name : found;
  yield* loadFile(path, realPath(path), isModule ? wrap : isTruthy(wrap) ? newModule() : null);
  return true;
});

core
  .module("$LOAD_PATH", { hidden: true })
  .method("resolve_feature_path", [param.value], function* (_, given): Task<Value> {
    const name = yield* pathText(given);
    const feature = findFeature(name, yield* searchDirectories(name));
    return feature && new RArray([symbol(feature.kind), newString(feature.path)]);
  });

const exposedLoadPath = perVM(() => {
  adoptMethods(singletonClassOf(loadPath()), "$LOAD_PATH");
  return loadPath();
});

core.setup(() => {
  defineGlobal(["$:", "$LOAD_PATH", "$-I"], { get: exposedLoadPath });
  defineGlobal(['$"', "$LOADED_FEATURES"], { get: () => loadedFeatures().expose() });
});
