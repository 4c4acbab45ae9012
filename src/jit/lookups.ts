import { CallFlag, type InstructionOf } from "../bytecode/instruction.ts";
import { constantAssumption } from "../object/constant-entry.ts";
import { type ClassVariable, RModule } from "../object/module.ts";
import { Refinement } from "../object/refinement.ts";
import type { Shape } from "../object/shape.ts";
import { symbol } from "../object/symbol.ts";
import { CallSite } from "../vm/call-site.ts";
import { classVariableBase, classVariableHolders } from "../vm/class-variables.ts";
import type { MethodContext } from "../vm/code.ts";
import { firstEntry, lexicalTables, scopedTables } from "../vm/constants.ts";
import { superMethod } from "../vm/dispatch.ts";
import { globalNamed } from "../vm/globals.ts";
import { NativeMethod } from "../vm/native-method.ts";
import { vm } from "../vm/state.ts";
import type { Builder } from "./builder.ts";
import { compileCall, newCall, plainArguments } from "./calls.ts";
import { shapeExpression, testTags } from "./guards.ts";
import { homeBlock, homePlace } from "./locals.ts";
import { Tag, tagged } from "./types.ts";
import { Constant, type Val } from "./values.ts";

// The instructions that search for a name: class variables, missing constants and `defined?`.

/** The one module that holds a class variable for the current code. Only the main Ractor may use it. */
function holderOf(b: Builder, name: string): RModule | undefined {
  const base = classVariableBase(b.activation.code.scope);
  const holders = base === null || vm.isolation !== null ? [] : classVariableHolders(base, name);
  if (holders.length !== 1) return undefined;
  b.assume(constantAssumption(name));
  return holders[0];
}

function variableIn(holder: RModule, name: string): ClassVariable {
  return holder.classVariables!.get(name)!;
}

export function readClassVariable(b: Builder, { name }: InstructionOf<"getclassvariable">): Val | undefined {
  const holder = holderOf(b, name);
  return holder && b.value(`${b.ref(variableIn(holder, name))}.value`);
}

/** Other workers know only that the variable exists, so they need not hear of this. */
export function writeClassVariable(
  b: Builder,
  { name }: InstructionOf<"setclassvariable">,
  [value]: Val[],
): Val | undefined {
  const holder = holderOf(b, name);
  if (holder === undefined || b.cautious) return undefined;
  b.guard(`!${b.ref(holder)}.shape.frozen`, "a frozen class");
  b.emit(`${b.ref(variableIn(holder, name))}.value = ${b.box(value)};`);
  return value;
}

function siteOf(name: string, argc: number, flags: number): CallSite {
  return new CallSite({ name, argc, flags, keywords: [] }, null);
}

/** A constant that is known to be missing is a call like any other. */
export function callConstMissing(b: Builder, { path }: InstructionOf<"opt_getconstant_path">): void {
  b.assume(b.op.absence!);
  const module = b.constant(b.activation.code.scope.lexical.module);
  const args = plainArguments([b.constant(symbol(path[0]))], b.nil);
  compileCall(b, newCall(siteOf("const_missing", 1, CallFlag.FCALL), module, args, 0));
}

const ANSWER = tagged(Tag.True | Tag.Nil);

// Each of these gives undefined where the answer takes a call. `fallback` finds `respond_to_missing?`.

function whenMissing(fallback: CallSite, shape: Shape): null | undefined {
  return fallback.targetOf(shape).direct instanceof NativeMethod ? null : undefined;
}

function hasMethod(probe: CallSite, fallback: CallSite, shape: Shape): true | null | undefined {
  const { method, lookup } = probe.targetOf(shape);
  if (method !== null) return true;
  if (lookup.method === null) return whenMissing(fallback, shape);
  return lookup.method.visibility === "private" ? null : undefined;
}

function hasSuperMethod(context: MethodContext, fallback: CallSite, shape: Shape): true | null | undefined {
  return superMethod(shape.klass, context) === null ? whenMissing(fallback, shape) : true;
}

function askShape<T extends object>(
  b: Builder,
  object: Val,
  ask: (subject: T, fallback: CallSite, shape: Shape) => true | null | undefined,
  subject: T,
): Val | undefined {
  if (b.cautious) return undefined;
  const fallback = b.ref(siteOf("respond_to_missing?", 2, CallFlag.FCALL));
  const answer = b.value(`${b.ref(ask)}(${b.ref(subject)}, ${fallback}, ${shapeExpression(b, object)})`, ANSWER);
  b.guard(`${answer.js} !== undefined`, "a method that is protected or missing");
  return answer;
}

function hasConstant(b: Builder, tables: readonly RModule[], name: string, isScoped: boolean): Val | undefined {
  if (tables.some(({ constants }) => constants.get(name)?.pending)) return undefined;
  b.assume(constantAssumption(name));
  const entry = firstEntry(tables, name);
  return b.constant(entry === undefined || (isScoped && entry.isPrivate) ? null : true);
}

export function testDefined(b: Builder, { kind, name }: InstructionOf<"defined">, [operand]: Val[]): Val | undefined {
  const { code, self } = b.activation;
  switch (kind) {
    case "const":
      return hasConstant(b, lexicalTables(code.scope), name, false);
    case "const_from":
      return operand instanceof Constant && operand.value instanceof RModule
        ? hasConstant(b, scopedTables(operand.value), name, true)
        : undefined;
    case "cvar":
      return holderOf(b, name) && b.constant(true);
    case "gvar": {
      if (!vm.globals.has(name)) return undefined;
      const variable = b.temporary(`${b.ref(globalNamed(name))}.variable`);
      return b.value(`${variable}.value !== undefined || ${variable}.accessor !== null || null`, ANSWER);
    }
    case "yield":
      return b.value(`${testTags(b, homeBlock(b), Tag.Nil)} ? null : true`, ANSWER);
    case "func":
    case "method":
      return askShape(b, operand, hasMethod, siteOf(name, 0, kind === "func" ? CallFlag.FCALL : 0));
    case "zsuper": {
      // A block from outside the compilation might be running as the body of a `define_method`.
      const context = typeof homePlace(b) === "string" ? null : code.method;
      return context === null || context.owner instanceof Refinement
        ? undefined
        : askShape(b, self, hasSuperMethod, context);
    }
    default:
      return undefined;
  }
}
