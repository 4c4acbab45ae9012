import { applyChange, changeClass } from "../../object/class-change.ts";
import type { ConstantEntry, PendingConstant, SourcePosition } from "../../object/constant-entry.ts";
import { argumentError, checkFrozen, nameError } from "../../object/errors.ts";
import { RClass, type RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { announceConstant, qualifiedName } from "../../vm/constants.ts";
import { scopeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { callerFrame, callerPosition } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { isConstantName } from "../kernel/names.ts";
import { findFeature, pathText, plainDirectories } from "./features.ts";
import { LoadLock, isLoadingHere } from "./require.ts";

class Autoload implements PendingConstant {
  readonly feature: string;
  private readonly owner: RModule;
  private readonly name: string;
  private lock: LoadLock | null = null;
  /** What the file has defined. Other threads must not see it before the file ends, as it may be half built. */
  private held: ConstantEntry | null = null;

  constructor(owner: RModule, name: string, feature: string) {
    this.owner = owner;
    this.name = name;
    this.feature = feature;
  }

  /** Whether reading the constant in this thread would load the file. */
  get isWaiting(): boolean {
    if (this.lock?.isHeldHere) return false;
    const feature = findFeature(this.feature, plainDirectories());
    return feature === null || !(feature.isLoaded || isLoadingHere(feature));
  }

  get position(): SourcePosition | undefined {
    return (this.lock?.isHeldHere && this.held?.position) || undefined;
  }

  isDefined(): boolean {
    return this.held !== null || this.isWaiting;
  }

  hold(entry: ConstantEntry): boolean {
    if (this.lock?.isHeldHere) this.held = entry;
    return this.held === entry;
  }

  *load(): Task<Value | undefined> {
    if (this.lock?.isHeldHere) return this.held?.value;
    if (!this.lock?.isHeld && !this.isWaiting) return undefined;
    yield* (this.lock ??= new LoadLock()).around(this.require());
    return this.owner.constants.get(this.name)?.value;
  }

  private get row(): ConstantEntry | undefined {
    const row = this.owner.constants.get(this.name);
    return row?.pending === this ? row : undefined;
  }

  private *require(): Task<void> {
    if (this.row === undefined) return;
    try {
      yield send(vm.main, "require", newString(this.feature));
      yield* this.publish();
    } finally {
      this.held = null;
    }
  }

  private *publish(): Task<void> {
    const { owner: target, name, held, row } = this;
    if (row === undefined) return;
    const entry = held === null ? undefined : { ...row, value: held.value, position: held.position, pending: null };
    changeClass({ kind: "constant", target, name, entry });
    if (held !== null) return;
    yield* warn(`Expected ${this.feature} to define ${qualifiedName(target, name)} but it didn't`, "verbose");
  }
}

/** For a library's `setup`: a builtin constant that is written in a file of the standard library. */
export function autoloadBuiltin(target: RModule, name: string, feature: string): void {
  applyChange({ kind: "constant", target, name, entry: autoloadEntry(target, name, feature, null) });
}

function autoloadEntry(owner: RModule, name: string, feature: string, position: SourcePosition | null): ConstantEntry {
  return {
    value: undefined,
    pending: new Autoload(owner, name, feature),
    isPrivate: false,
    deprecated: false,
    position,
  };
}

function* registerAutoload(target: RModule, name: string, path: Value): Task {
  const feature = yield* pathText(path);
  if (!isConstantName(name)) throw nameError(`autoload must be constant name: ${name}`, name);
  if (feature === "") throw argumentError("empty file name");
  if (vm.isolation !== null) return yield* vm.isolation.askMain("autoload", target, symbol(name), newString(feature));
  const position = yield* callerPosition();
  const existing = target.constants.get(name);
  if (existing !== undefined && !(existing.pending instanceof Autoload && existing.pending.isWaiting)) return null;
  checkFrozen(target);
  changeClass({ kind: "constant", target, name, entry: autoloadEntry(target, name, feature, position) });
  yield* announceConstant(target, name);
  return null;
}

function pendingFeature(module: RModule, name: string, inherit: Value = true): Value {
  const owner = [module, ...(isTruthy(inherit) ? module.ancestors : [])].find(({ constants }) => constants.has(name));
  const { pending, position } = owner?.constants.get(name) ?? {};
  // One without a position stands for a constant that CRuby has from the start.
  if (position === null) return null;
  if (pending?.feature === undefined || (pending instanceof Autoload && !pending.isWaiting)) return null;
  return newString(pending.feature);
}

function* callerModule(): Task<RModule> {
  const frame = yield* callerFrame();
  let module = frame === null ? classes.Object : scopeOf(frame.env).module;
  while (module instanceof RClass && module.isSingleton) module = module.superclass!;
  return module;
}

const module = core.class<RModule>("Module");
const kernel = core.module("Kernel");

module.method("autoload", [param.name, param.value], registerAutoload);
module.method("autoload?", [param.name, param.optionalValue], pendingFeature);

kernel.moduleFunction("autoload", [param.name, param.value], function* (_, name, path) {
  return yield* registerAutoload(yield* callerModule(), name, path);
});

kernel.moduleFunction("autoload?", [param.name, param.optionalValue], function* (_, name, inherit) {
  return pendingFeature(yield* callerModule(), name, inherit);
});

/** CRuby loads these with RubyGems before every program, so programs use them without asking. */
const LOADED_ON_FIRST_USE = {
  Monitor: "monitor",
  MonitorMixin: "monitor",
  RbConfig: "rbconfig",
  DidYouMean: "did_you_mean",
  ErrorHighlight: "error_highlight",
  Gem: "rubygems",
};

core.setup(() => {
  for (const [name, feature] of Object.entries(LOADED_ON_FIRST_USE)) autoloadBuiltin(classes.Object, name, feature);
});

/** For `--disable`, which takes away what a feature would have defined. */
export function withoutFeatureConstants(isDisabled: (feature: string) => boolean): void {
  for (const [name, feature] of Object.entries(LOADED_ON_FIRST_USE)) {
    if (isDisabled("gems") || isDisabled(feature)) {
      applyChange({ kind: "constant", target: classes.Object, name, entry: undefined });
    }
  }
}
