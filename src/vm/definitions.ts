import type { InstructionOf } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import { newClass, newModule } from "../object/allocation.ts";
import { changeClass } from "../object/class-change.ts";
import { isKindOf, singletonClassOf, exposedSingletonClassOf } from "../object/class-of.ts";
import type { SourcePosition } from "../object/constant-entry.ts";
import { className } from "../object/describe.ts";
import { checkFrozen, frozenError, typeError } from "../object/errors.ts";
import type { MethodBody, MethodRow, Visibility } from "../object/method-entry.ts";
import { searchMethod } from "../object/method-lookup.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Result, Task } from "../object/result.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes, world } from "../object/world.ts";
import { invoke, send } from "./call.ts";
import { Code } from "./code.ts";
import { announceConstant, checkModule, constantValue, loadConstant, storeConstant } from "./constants.ts";
import { type Env, scopeOf, visibilityScopeOf } from "./env.ts";
import { ALWAYS_PRIVATE } from "./library.ts";
import { aliasedBodies, codeOf, hasBuiltin } from "./method-bodies.ts";
import { NativeMethod } from "./native-method.ts";
import { Scope } from "./scope.ts";
import { vm } from "./state.ts";
import { warn } from "./warnings.ts";
import { noteDefinedMethod } from "./unused-block.ts";

/** Runs a file or class body. */
export function runSequence(sequence: Sequence, self: Value, scope: Scope): Result {
  return invoke(new Code(sequence, scope), self, [], undefined, null);
}

export function checkModifiable(module: RModule): void {
  if (module.frozen) throw frozenError(module instanceof RClass && module.isSingleton ? module.attached! : module);
}

const HOOKS = {
  added: ["method_added", "singleton_method_added"],
  removed: ["method_removed", "singleton_method_removed"],
  undefined: ["method_undefined", "singleton_method_undefined"],
};

/** Changes a method table as Ruby code does, with the frozen check and the hook. */
export function* changeMethod(target: RModule, name: string, row: MethodRow | undefined): Task<void> {
  checkModifiable(target);
  changeClass({ kind: "method", target, name, row });
  const hooks = HOOKS[row === undefined ? "removed" : row.body === "undefined" ? "undefined" : "added"];
  const attached = target instanceof RClass ? target.attached : undefined;
  const receiver = attached === undefined ? target : attached;
  const hook = hooks[attached === undefined ? 0 : 1];
  // Numeric has the one builtin hook that does anything.
  if (!hasBuiltin(receiver, hook) || isKindOf(receiver, classes.Numeric)) yield send(receiver, hook, symbol(name));
}

function* warnOfRedefinition(owner: RModule, name: string, body: MethodBody): Task<void> {
  const isEssential = name === "object_id" || name === "__id__" || name === "__send__";
  const lost = isEssential ? searchMethod(owner.ancestors, name) : null;
  if (lost?.body instanceof NativeMethod) yield* warn(`redefining '${name}' may cause serious problems`);
  const previous = vm.verbose === true ? owner.methods.get(name)?.body : undefined;
  if (typeof previous !== "object" || aliasedBodies.has(previous)) return;
  const sequence = codeOf(previous)?.sequence;
  // `module_function` may copy one definition twice.
  const isCopy = owner instanceof RClass && owner.isSingleton && body instanceof Code && body.sequence === sequence;
  if (previous === body || isCopy) return;
  yield* warn(`method redefined; discarding old ${name}`, "verbose");
  if (sequence?.builtin === false) yield* warn(`previous definition of ${name} was here`, "verbose", sequence);
}

/** `makeBody` is called for each owner, since a module function is two methods. */
export function* addMethod(
  owner: RModule,
  name: string,
  visibility: Visibility | "module_function",
  makeBody: (owner: RModule) => MethodBody,
  originalName: string = name,
): Task<void> {
  checkModifiable(owner);
  const body = makeBody(owner);
  yield* warnOfRedefinition(owner, name, body);
  const isSingleton = owner instanceof RClass && owner.isSingleton;
  const own = visibility === "module_function" || (ALWAYS_PRIVATE.has(name) && !isSingleton) ? "private" : visibility;
  yield* changeMethod(owner, name, { name, originalName, owner, visibility: own, body });
  if (visibility === "module_function")
    yield* addMethod(singletonClassOf(owner), name, "public", makeBody, originalName);
}

/** `def name`, or `def object.name` when there is a `singleton`. */
export function* defineMethod(env: Env, name: string, body: Sequence, singleton: RClass | null): Task {
  noteDefinedMethod(body);
  const scope = scopeOf(env);
  const visibility = singleton === null ? (visibilityScopeOf(env)?.visibility ?? "public") : "public";
  yield* addMethod(
    singleton ?? scope.module,
    name,
    visibility,
    (owner) => new Code(body, scope, { owner, name, occurrence: 0 }),
  );
  return null;
}

export function checkInheritable(superclass: Value): RClass {
  if (!(superclass instanceof RClass)) {
    const given = superclass === null ? "nil" : `an instance of ${className(superclass)}`;
    throw typeError(`superclass must be an instance of Class (given ${given})`);
  }
  if (superclass.isSingleton) throw typeError("can't make subclass of singleton class");
  if (superclass === classes.Class) throw typeError("can't make subclass of Class");
  return superclass;
}

export function* defineClass(
  instruction: InstructionOf<"defineclass">,
  env: Env,
  base: Value,
  superclass: Value,
): Task {
  const position = { path: env.code.sequence.path, line: instruction.line };
  const module =
    instruction.kind === "singleton"
      ? exposedSingletonClassOf(base)
      : yield* openModule(instruction, checkModule(base), superclass, position);
  return yield runSequence(instruction.body, module, new Scope(module, scopeOf(env)));
}

function* openModule(
  instruction: InstructionOf<"defineclass">,
  outer: RModule,
  given: Value,
  position: SourcePosition,
): Task<RModule> {
  const { name, kind, scoped, hasSuperclass } = instruction;
  if (hasSuperclass && !(given instanceof RClass)) checkInheritable(given);
  const before = outer.constants.get(name);
  const found = yield* loadConstant([outer], name);
  if (found !== null) {
    const existing = yield* constantValue(outer, name, found, scoped);
    if (!(existing instanceof RModule) || existing instanceof RClass !== (kind === "class")) {
      const place = found.entry.position;
      const previous = place === null ? "" : `\n${place.path}:${place.line}: previous definition of ${name} was here`;
      throw typeError(`${name} is not a ${kind}${previous}`);
    }
    if (hasSuperclass && (existing as RClass).superclass !== given)
      throw typeError(`superclass mismatch for class ${name}`);
    return existing;
  }
  checkFrozen(outer);
  const superclass = kind === "class" ? checkInheritable(hasSuperclass ? given : classes.Object) : null;
  let module = null as RModule | null;
  const create = (): void => {
    if (outer.constants.get(name) !== before) return;
    storeConstant(outer, name, (module = superclass === null ? newModule() : newClass(superclass)), position);
  };
  if (world.replicator?.exclusively === undefined) create();
  else world.replicator.exclusively(create);
  // Another Ractor has just defined the name.
  if (module === null) return yield* openModule(instruction, outer, given, position);
  yield* announceConstant(outer, name);
  if (superclass !== null) yield send(superclass, "inherited", module);
  return module;
}
