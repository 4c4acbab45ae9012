import { RArray } from "../../object/array.ts";
import { forgetMethod } from "../../object/class-change.ts";
import { moduleName, typeName } from "../../object/describe.ts";
import { argumentError, runtimeError, typeError } from "../../object/errors.ts";
import { RModule } from "../../object/module.ts";
import { Refinement } from "../../object/refinement.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { Code } from "../../vm/code.ts";
import { changeMethod } from "../../vm/definitions.ts";
import { homeOf, scopeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { type Activation, activationsAt, callerCodePosition, lastLineOf } from "../../vm/refinements.ts";
import type { RubyFrame } from "../../vm/ruby-frame.ts";
import { Scope } from "../../vm/scope.ts";
import { callerFrame } from "../../vm/stack.ts";
import { warn } from "../../vm/warnings.ts";
import { moduleExec } from "../binding/instance-eval.ts";
import { main } from "../kernel/main.ts";
import { requireMixin } from "./ancestry.ts";

const module = core.class<RModule>("Module");
const refinement = core.class<Refinement>("Refinement", { superclass: "Module" });

/** What each module has refined, newest first. */
const refinementLists = new WeakMap<RModule, Refinement[]>();

function refinementsOf(namespace: RModule): Refinement[] {
  if (!refinementLists.has(namespace)) refinementLists.set(namespace, []);
  return refinementLists.get(namespace)!;
}

function activate(scope: Scope, activation: Activation): void {
  scope.activations = [activation, ...scope.activations];
  for (const { target, methods } of activation.refinements)
    for (const name of methods.keys()) forgetMethod(target, name);
}

module.privateMethod("refine", [param.value, param.block], function* (self, target, block) {
  if (block === null) throw argumentError("no block given");
  if (!(block instanceof Closure)) throw argumentError("can't pass a Proc as a block to Module#refine");
  if (!(target instanceof RModule))
    throw typeError(`wrong argument type ${typeName(target)} (expected Class or Module)`);
  const refinements = refinementsOf(self);
  let created = refinements.find((each) => each.target === target);
  if (!created) refinements.unshift((created = new Refinement(classNamed("Refinement").rootShape(), target, self)));
  const { scope, sequence } = block.code;
  activate(scope, { refinements, used: null, start: sequence, lastLine: lastLineOf(sequence) });
  yield moduleExec(created, block, []);
  return created;
});

function use(frame: RubyFrame, given: Value): void {
  const used = requireMixin(given);
  if (used instanceof Refinement) throw argumentError("refinement module is not allowed");
  const { scope, sequence } = frame.origin;
  activate(scope, {
    refinements: used.ancestors.flatMap(refinementsOf),
    used,
    start: { path: sequence.path, line: sequence.instructions[frame.pc].line },
    lastLine: sequence.kind === "block" ? lastLineOf(sequence) : Infinity,
  });
}

module.privateMethod("using", [param.value], function* (self, used) {
  const frame = yield* callerFrame();
  if (frame?.origin.sequence.kind === "method") throw runtimeError("Module#using is not permitted in methods");
  if (frame?.env.self !== self) throw runtimeError("Module#using is not called on self");
  if (frame.origin.sequence.kind === "block" && !frame.env.closure?.context?.scope) {
    throw runtimeError("Module#using is not permitted in blocks");
  }
  use(frame, used);
  return self;
});

main.privateMethod("using", [param.value], function* (self, used) {
  const frame = yield* callerFrame();
  const isTop = frame && /^(main|top)$/.test(homeOf(frame.env).code.sequence.kind) && frame.env.self === self;
  if (!isTop || scopeOf(frame.env).onlyDefines) throw runtimeError("main.using is permitted only at toplevel");
  use(frame, used);
  return self;
});

module.method("refinements", [], (self) => new RArray(refinementsOf(self).toReversed()));

function* callerUsings(): Task<Activation[]> {
  const position = yield* callerCodePosition();
  return position ? activationsAt(position).filter(({ used }) => used !== null) : [];
}

module.singletonMethod("used_modules", [], function* () {
  const refinements = (yield* callerUsings()).flatMap((activation) => activation.refinements);
  return new RArray([...new Set(refinements.map(({ namespace }) => namespace))]);
});

module.singletonMethod("used_refinements", [], function* () {
  return new RArray([...new Set((yield* callerUsings()).flatMap(({ refinements }) => refinements))]);
});

refinement.undefine("append_features", "prepend_features", "extend_object");
refinement.method("target", [], (self) => self.target);

for (const name of ["include", "prepend"]) {
  refinement.method(name, [param.rest], () => {
    throw typeError(`Refinement#${name} has been removed`);
  });
}

/** An imported method sees the refinement's siblings, as one written in the `refine` block would. */
function importedCode({ sequence, scope }: Code, owner: Refinement, name: string): Code {
  const inner = new Scope(owner, scope, true);
  inner.activations = [
    { refinements: refinementsOf(owner.namespace), used: null, start: sequence, lastLine: Infinity },
  ];
  return new Code(sequence, inner, { owner, name, occurrence: 0 });
}

refinement.privateMethod("import_methods", [param.rest], function* (self, given) {
  for (const source of given.map(requireMixin)) {
    if (source.ancestors.length > 1) {
      yield* warn(`${moduleName(source)} has ancestors, but Refinement#import_methods doesn't import their methods`);
    }
    for (const [name, row] of source.methods) {
      if (!("owner" in row && row.body instanceof Code)) {
        throw argumentError(`Can't import method which is not defined with Ruby code: ${moduleName(source)}#${name}`);
      }
      yield* changeMethod(self, name, { ...row, owner: self, body: importedCode(row.body, self, name) });
    }
  }
  return self;
});
