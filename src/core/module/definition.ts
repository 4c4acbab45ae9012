import { forEachInstruction } from "../../bytecode/bytecode.ts";
import type { Sequence } from "../../bytecode/sequence.ts";
import { RArray } from "../../object/array.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { className, moduleName } from "../../object/describe.ts";
import { argumentError, nameError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { MethodBody, MethodEntry, Visibility } from "../../object/method-entry.ts";
import { searchMethod } from "../../object/method-lookup.ts";
import { RClass, RModule } from "../../object/module.ts";
import { Refinement } from "../../object/refinement.ts";
import type { Task } from "../../object/result.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { Code } from "../../vm/code.ts";
import { toName } from "../../vm/conversion.ts";
import { addMethod, changeMethod, checkModifiable } from "../../vm/definitions.ts";
import { visibilityScopeOf } from "../../vm/env.ts";
import { ALWAYS_PRIVATE, core, primitives } from "../../vm/library.ts";
import { Attribute, ProcMethod, aliasedBodies, codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { RProc } from "../../vm/proc.ts";
import { callerFrame, callerPosition } from "../../vm/stack.ts";
import { warn } from "../../vm/warnings.ts";
import { isIdentifier } from "../kernel/names.ts";
import { RMethod } from "../method/method-object.ts";
import { markRuby2Keywords } from "../proc/signature.ts";

// Adding, aliasing and removing methods.

const module = core.class<RModule>("Module");

export function undefinedMethodError(owner: RModule, name: string): RException {
  const kind = owner instanceof RClass ? "class" : "module";
  return nameError(`undefined method '${name}' for ${kind} '${moduleName(owner)}'`, name, owner);
}

/** The method that `alias` or `private` means. A module may also name one of Object's. */
export function existingMethod(owner: RModule, name: string, start: number = 0): MethodEntry {
  const fallback = owner instanceof Refinement ? owner.target : classes.Object;
  const method =
    searchMethod(owner.ancestors, name, start) ??
    (owner instanceof RClass ? null : searchMethod(fallback.ancestors, name));
  if (method === null) throw undefinedMethodError(owner, name);
  return method;
}

/** The modules in whose body a bare `private` or the like has run. No other needs to look at its caller. */
export const withBareVisibility = new WeakSet<RModule>();

/** What a bare `private` has set, if the caller is the body of this very module. */
function* defaultVisibility(owner: RModule): Task<Visibility | "module_function"> {
  const env = withBareVisibility.has(owner) ? (yield* callerFrame())?.env : undefined;
  const scope = env?.self === owner ? visibilityScopeOf(env) : null;
  return scope?.module === owner ? scope.visibility : "public";
}

function* defineAttributes(owner: RModule, names: Value[], suffixes: readonly ("" | "=")[]): Task {
  const scoped = yield* defaultVisibility(owner);
  const visibility = scoped === "module_function" ? "private" : scoped;
  const position = yield* callerPosition();
  const defined: Value[] = [];
  for (const given of names) {
    const name = yield* toName(given);
    if (!isIdentifier(name)) throw nameError(`invalid attribute name '${name}'`, name, owner);
    for (const suffix of suffixes) {
      yield* addMethod(owner, name + suffix, visibility, () => new Attribute(`@${name}`, suffix === "=", position));
      defined.push(symbol(name + suffix));
    }
  }
  return new RArray(defined);
}

module.method("attr_reader", [param.rest], (self, names) => defineAttributes(self, names, [""]));
module.method("attr_writer", [param.rest], (self, names) => defineAttributes(self, names, ["="]));
module.method("attr_accessor", [param.rest], (self, names) => defineAttributes(self, names, ["", "="]));

module.method("attr", [param.rest], function* (self, names) {
  if (names.length !== 2 || typeof names[1] !== "boolean") return yield* defineAttributes(self, names, [""]);
  yield* warn("optional boolean argument is obsoleted", "deprecated");
  return yield* defineAttributes(self, [names[0]], names[1] ? ["", "="] : [""]);
});

function* defineMethod(
  target: RModule,
  name: string,
  source: Value | undefined,
  visibility: Visibility | "module_function",
): Task {
  if (source === undefined) throw argumentError("tried to create Proc object without a block");
  if (source instanceof RProc) {
    yield* addMethod(target, name, visibility, (owner) => new ProcMethod(source, { owner, name, occurrence: 0 }));
  } else if (source instanceof RMethod) {
    const { owner: home, body, originalName } = source.entry;
    if (home instanceof RClass && !target.inherits(home)) {
      if (home.isSingleton) throw typeError("can't bind singleton method to a different class");
      throw typeError(`bind argument must be a subclass of ${moduleName(home)}`);
    }
    yield* addMethod(target, name, visibility, (owner) => body.rebound(owner, 0), originalName);
  } else {
    throw typeError(`wrong argument type ${className(source)} (expected Proc/Method/UnboundMethod)`);
  }
  return symbol(name);
}

const DEFINITION = [param.name, param.optionalValue, param.block] as const;

module.method("define_method", DEFINITION, function* (self, name, source, block) {
  return yield* defineMethod(
    self,
    name,
    source === undefined ? (block ?? undefined) : source,
    yield* defaultVisibility(self),
  );
});

core
  .module("Kernel")
  .method("define_singleton_method", DEFINITION, (self, name, source, block) =>
    defineMethod(singletonClassOf(self), name, source === undefined ? (block ?? undefined) : source, "public"),
  );

function asksForCallee({ bytecode }: Sequence): boolean {
  let asks = false;
  forEachInstruction(bytecode, (instruction) => {
    asks ||= "call" in instruction && instruction.call.name === "__callee__";
  });
  return asks;
}

/** An alias shares its original's code and profile, unless that code can tell under which name it runs. */
function aliasedBody(body: MethodBody, alias: string): MethodBody {
  const code = codeOf(body);
  if (code === null || !asksForCallee(code.sequence)) return body;
  if (body instanceof ProcMethod) return new ProcMethod(body.proc, { ...body.method, alias });
  return body instanceof Code ? body.copy({ ...body.method!, alias }) : body;
}

function* aliasMethod(owner: RModule, name: string, original: string): Task {
  checkModifiable(owner);
  const method = existingMethod(owner, original);
  const visibility = ALWAYS_PRIVATE.has(name) ? "private" : method.visibility;
  aliasedBodies.add(method.body);
  const definer = method.definer ?? method.owner;
  yield* changeMethod(owner, name, {
    ...method,
    name,
    owner,
    definer,
    visibility,
    body: aliasedBody(method.body, name),
  });
  return symbol(name);
}

module.method("alias_method", [param.name, param.name], aliasMethod);

primitives.method("core#set_method_alias", [param.value, param.name, param.name], function* (_, owner, name, original) {
  yield* aliasMethod(owner as RModule, name, original);
  return null;
});

const ESSENTIAL = new Set(["initialize", "object_id", "__id__", "__send__"]);

function* undefineMethod(owner: RModule, name: string): Task {
  checkModifiable(owner);
  if (ESSENTIAL.has(name)) yield* warn(`undefining '${name}' may cause serious problems`);
  if (searchMethod(owner.ancestors, name) === null) {
    const attached = owner instanceof RClass ? owner.attached : undefined;
    throw undefinedMethodError(attached instanceof RModule ? attached : owner, name);
  }
  yield* changeMethod(owner, name, { body: "undefined" });
  return null;
}

primitives.method("core#undef_method", [param.value, param.name], (_, owner, name) =>
  undefineMethod(owner as RModule, name),
);

module.method("undef_method", [param.rest], function* (self, names) {
  for (const name of names) yield* undefineMethod(self, yield* toName(name));
  return self;
});

module.method("remove_method", [param.rest], function* (self, names) {
  for (const given of names) {
    const name = yield* toName(given);
    checkModifiable(self);
    if (ESSENTIAL.has(name)) yield* warn(`removing '${name}' may cause serious problems`);
    if ((self.methods.get(name)?.body ?? "undefined") === "undefined") {
      throw nameError(`method '${name}' not defined in ${moduleName(self)}`, name, self);
    }
    yield* changeMethod(self, name, undefined);
  }
  return self;
});

module.privateMethod("ruby2_keywords", [param.rest], function* (self, names) {
  for (const given of names) {
    const name = yield* toName(given);
    const code = codeOf(existingMethod(self, name, self.ancestors.indexOf(self)).body);
    const skip = (reason: string): Task<void> => warn(`Skipping set of ruby2_keywords flag for ${name} (${reason})`);
    if (typeof self.methods.get(name)?.body !== "object") yield* skip("can only set in method defining module");
    else if (code === null || code.sequence.builtin) yield* skip("method not defined in Ruby");
    else if (!markRuby2Keywords(code)) {
      yield* skip("method accepts keywords or post arguments or method does not accept argument splat");
    }
  }
  return null;
});
