import { classOf, isIdentical, isKindOf } from "../../object/class-of.ts";
import { className, moduleName, serialOf } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { invoke } from "../../vm/call.ts";
import { Code } from "../../vm/code.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { Attribute, ProcMethod } from "../../vm/method-bodies.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { FORWARDED } from "../kernel/calls.ts";
import { positionArray } from "../module/constants.ts";
import { type ParameterDescription, parameterArray } from "../proc/signature.ts";
import { MissingMethod } from "./lookup.ts";
import { MethodProc, RMethod, resolveMethod } from "./method-object.ts";

const bound = core.class<RMethod & { receiver: Value }>("Method", { allocate: null });
const unbound = core.class<RMethod>("UnboundMethod", { allocate: null });

// With no Ruby::Box, every method is outside one.
bound.method("box", [], () => null);

/** What two bodies share when they are the same definition. */
function definitionOf(body: MethodBody): object {
  if (body instanceof Attribute) return symbol(body.writes ? `${body.variable}=` : body.variable);
  if (body instanceof MissingMethod) return symbol(body.name);
  if (body instanceof NativeMethod) return body.body;
  return body instanceof Code ? body.sequence : body instanceof ProcMethod ? body.proc : body;
}

function definerOf({ entry }: RMethod): RModule {
  return entry.definer ?? entry.owner;
}

function areEqual(left: RMethod, right: Value): boolean {
  if (!(right instanceof RMethod) || definitionOf(left.entry.body) !== definitionOf(right.entry.body)) return false;
  if (definerOf(left) !== definerOf(right)) return false;
  if (left.receiver === undefined || right.receiver === undefined) return left.receiver === right.receiver;
  return isIdentical(left.receiver, right.receiver);
}

function superMethod(method: RMethod): RMethod | null {
  const { origin, entry } = method;
  const found = resolveMethod(origin, entry.originalName, origin.ancestors.indexOf(definerOf(method)) + 1);
  return found && new RMethod(found, method.receiver);
}

function describeParameter({ kind, name }: ParameterDescription): string {
  const label = name === undefined || /^[*&]/.test(name) ? "" : name;
  return {
    req: label || "_",
    opt: `${label}=...`,
    rest: `*${label}`,
    keyreq: `${label}:`,
    key: `${label}: ...`,
    keyrest: `**${label}`,
    nokey: "**nil",
    block: `&${label}`,
  }[kind];
}

/** The part of `inspect` before the method's name, such as `Array(Enumerable)#`. */
function* describeHome(method: RMethod): Task<string> {
  const { receiver } = method;
  const owner = definerOf(method);
  const show = function* (value: Value): Task<string> {
    return (yield* inspect(value)).text;
  };
  if (receiver === undefined) return `${yield* show(owner)}#`;
  if (owner instanceof RClass && owner.attached !== undefined) {
    return `${yield* show(receiver)}${owner.attached === receiver ? "" : `(${yield* show(owner.attached)})`}.`;
  }
  let origin = method.origin as RClass;
  if (origin.isSingleton && !(receiver instanceof RModule) && origin.superclass!.inherits(owner))
    origin = origin.superclass!;
  return `${yield* show(origin)}${origin === owner ? "" : `(${yield* show(owner)})`}#`;
}

function* describe(method: RMethod): Task {
  const { entry, position } = method;
  const name = entry.name === entry.originalName ? entry.name : `${entry.name}(${entry.originalName})`;
  const parameters = method.parameters
    .map(describeParameter)
    .join(", ")
    .replace(/\*, \*\*, &$/, "...");
  const place = position === null ? "" : ` ${position.path}:${position.line}`;
  return newString(`#<${className(method)}: ${yield* describeHome(method)}${name}(${parameters})${place}>`);
}

for (const method of [bound, unbound] as (typeof unbound)[]) {
  method.undefineSingleton("new");
  method.method("name", [], (self) => symbol(self.entry.name));
  method.method("original_name", [], (self) => symbol(self.entry.originalName));
  method.method("owner", [], (self) => self.owner);
  method.method("arity", [], (self) => self.arity);
  method.method("parameters", [], (self) => parameterArray(self.parameters));
  method.method("source_location", [], (self) => positionArray(self.position));
  method.method("super_method", [], superMethod);
  method.method(["==", "eql?"], [param.value], areEqual);
  method.method("hash", [], (self) => serialOf(definitionOf(self.entry.body)));
  method.method(["inspect", "to_s"], [], describe);
}

bound.method("receiver", [], (self) => self.receiver);
bound.method("unbind", [], (self) => new RMethod(self, undefined));
bound.method("to_proc", [], (self) => new MethodProc(self));

bound.method(["call", "[]", "==="], FORWARDED, (self, args, keywords, block) =>
  invoke(self.entry.body, self.receiver, args, keywords, block),
);

function checkBindable({ entry: { owner } }: RMethod, receiver: Value): void {
  if (!(owner instanceof RClass) || isKindOf(receiver, owner)) return;
  if (owner.isSingleton) throw typeError("singleton method called for a different object");
  throw typeError(`bind argument must be an instance of ${moduleName(owner)}`);
}

unbound.method("bind", [param.value], (self, receiver) => {
  checkBindable(self, receiver);
  return new RMethod({ entry: self.entry, owner: self.owner, origin: classOf(receiver) }, receiver);
});

unbound.method("bind_call", [param.value, ...FORWARDED], (self, receiver, args, keywords, block) => {
  checkBindable(self, receiver);
  return invoke(self.entry.body, receiver, args, keywords, block);
});
