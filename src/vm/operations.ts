import type { InstructionOf, Opcode } from "../bytecode/instruction.ts";
import { type Literal } from "../bytecode/literal.ts";
import { RArray } from "../object/array.ts";
import { RBasic } from "../object/basic.ts";
import { singletonClassOf } from "../object/class-of.ts";
import { type ConstantEntry, constantAssumption } from "../object/constant-entry.ts";
import { anyToString } from "../object/describe.ts";
import { runtimeError } from "../object/errors.ts";
import { RHash } from "../object/hash.ts";
import { filledList } from "../object/lists.ts";
import { RModule } from "../object/module.ts";
import { RRange } from "../object/range.ts";
import { type Outcome, type Result, type Task, settle } from "../object/result.ts";
import { Traits } from "../object/string-traits.ts";
import { concatStrings } from "../object/string-joining.ts";
import { RString, asciiString, newString } from "../object/string.ts";
import { symbol } from "../object/symbol.ts";
import { type Value } from "../object/value.ts";
import { classes, shapes } from "../object/world.ts";
import { callProc, send, sendWith, invoke } from "./call.ts";
import { classVariableBase, getClassVariable, setClassVariable } from "./class-variables.ts";
import {
  checkModule,
  constantValue,
  firstEntry,
  isSettled,
  lexicalTables,
  loadConstant,
  scopedTables,
  setConstant,
} from "./constants.ts";
import { arrayFor, symbolFromString } from "./conversion.ts";
import { isDefined, matchPart } from "./defined.ts";
import { defineClass, defineMethod } from "./definitions.ts";
import { type Cell, type Env, cellOf, scopeOf } from "./env.ts";
import { getGlobal, setGlobal } from "./globals.ts";
import { storePairs } from "./hash-keys.ts";
import { frozenLiteral, literalValue } from "./literals.ts";
import { hasBuiltin, isBuiltin } from "./method-bodies.ts";
import { type Op, VARIES } from "./op.ts";
import { matchList, matchPattern } from "./patterns.ts";
import { Closure } from "./proc.ts";
import { mapResult } from "./results.ts";
import { vm } from "./state.ts";
import { runOutcome } from "./task.ts";
import { raiseCaught } from "./unwind.ts";

// The instructions that take operands and give at most one value. Both tiers run them through `perform`.

/** `env` is there only for the instructions in NEEDS_ENV, and `vm.cell` for those that `needsCell`. */
export type Operation<Name extends Opcode> = (
  instruction: InstructionOf<Name>,
  operands: Value[],
  op: Op,
  self: Value,
  env: Env,
) => Outcome;

export const NEEDS_ENV: ReadonlySet<Opcode> = new Set<Opcode>([
  "putspecialobject",
  "defined",
  "defineclass",
  "definemethod",
  "definesmethod",
  "once",
]);

const OPERATIONS: { readonly [Name in Opcode]?: Operation<Name> } = {
  *putobject({ value }, _operands, op) {
    return (op.value = yield* literalValue(value));
  },
  putspecialobject({ kind }, _operands, op, _self, env) {
    if (kind === "vmcore") return (op.value = vm.core);
    return kind === "cbase" ? scopeOf(env).module : op.owner.scope.lexical.module;
  },
  putstring: ({ value }, _operands, op) => (op.literal ??= frozenLiteral(value)).copyOfConstant(0),
  putchilledstring: ({ value }, _operands, op) =>
    (op.literal ??= frozenLiteral(value)).copyOfConstant(Traits.ChilledLiteral),
  opt_str_freeze: ({ value }, _operands, op) => literalCall(frozenLiteral(value), op),
  opt_str_uminus: ({ value }, _operands, op) => literalCall(frozenLiteral(value), op),
  concatstrings: (_instruction, operands) => concatStrings(operands as RString[]),
  objtostring(_instruction, [value], op) {
    const method = op.site!.resolve(value);
    if (value instanceof RString) return value;
    if (typeof value === "number" && isBuiltin(method)) return asciiString(String(value));
    return method === null ? send(value, "to_s") : invoke(method.body, value, [], undefined, null);
  },
  anytostring: (_instruction, [value, converted]) =>
    converted instanceof RString ? converted : newString(anyToString(value)),
  toregexp: ({ options }, operands) => sendWith(vm.core, "core#regexp", [options, ...operands], undefined, null),
  intern: (_instruction, [string]) => symbolFromString(string as RString),

  newarray: (_instruction, operands) => new RArray(operands),
  *duparray({ values }) {
    return new RArray(yield* literalValues(values));
  },
  duphash: ({ pairs }, _operands, op) => op.hashModel?.copy() ?? firstStaticHash(pairs, op),
  newhash: (_instruction, operands, op) => newHash(operands, op),
  newrange({ exclusive }, [begin, end]) {
    if (typeof begin === "number" && (typeof end === "number" || end === null))
      return new RRange(begin, end, exclusive);
    return send(vm.core, "core#range", begin, end, exclusive);
  },
  splatarray({ copy }, [value], op) {
    noteLength(op, value);
    if (value instanceof RArray) return copy ? new RArray(value.elements.slice()) : value;
    op.hasConverted = true;
    if (value === null) return new RArray([]);
    const spread = arrayFor(value, "to_a");
    return copy ? mapResult(spread, (array) => new RArray((array as RArray).elements.slice())) : spread;
  },
  concattoarray(_instruction, [array, value], op) {
    noteLength(op, value);
    return value instanceof RArray ? append(array as RArray, value.elements) : appendSplat(array as RArray, value);
  },
  pushtoarray: (_instruction, operands) => append(operands[0] as RArray, operands.slice(1)),
  pushtoarraykwsplat: (_instruction, [array, hash]) => append(array as RArray, (hash as RHash).size > 0 ? [hash] : []),

  getspecial({ key, part }) {
    const cell = takeCell();
    if (key > 1) return cell.flipFlops?.[key] ?? null;
    return key === 0 ? cell.lastLine : part === null ? cell.lastMatch : matchPart(cell.lastMatch, part);
  },
  setspecial({ key }, [value]) {
    const cell = takeCell();
    if (key > 1) return ((cell.flipFlops ??= [])[key] = value);
    if (key === 0) return (cell.lastLine = value);
    vm.cell = cell;
    return send(vm.core, "core#set_last_match", value);
  },
  getglobal({ name }) {
    vm.isolation?.checkGlobal(name);
    return getGlobal(name);
  },
  setglobal({ name }, [value]) {
    vm.isolation?.checkGlobal(name);
    return setGlobal(name, value);
  },
  getclassvariable: ({ name }, _operands, op) => getClassVariable(classVariableModule(op), name),
  setclassvariable({ name }, [value], op) {
    setClassVariable(classVariableModule(op), name, value);
    return null;
  },
  opt_getconstant_path({ path }, _operands, op) {
    if (op.absence?.valid) return send(op.owner.scope.lexical.module, "const_missing", symbol(path[0]));
    return settledConstant(path, op) ?? resolveConstantPath(path, op);
  },
  getconstant: ({ name }, [base, allowNil], op) =>
    cachedConstant(op, base) ?? resolveConstant(name, base, allowNil, op),
  *setconstant({ name, line }, [value, module], op) {
    yield* setConstant(checkModule(module), name, value, { path: op.owner.sequence.path, line });
    return null;
  },

  *defined(instruction, [operand], _op, _self, env) {
    return (yield* isDefined(instruction, operand, env)) || null;
  },
  definedivar: (_instruction, _operands, op, self) => op.variable!.isIn(self) || null,
  checktype: ({ type }, [value]) => value instanceof (type === "array" ? RArray : type === "hash" ? RHash : RString),
  checkmatch({ kind, array }, [target, pattern], op) {
    const cell = takeCell();
    return array ? matchList(op, kind, target, pattern as RArray, cell) : matchPattern(kind, target, pattern, cell);
  },

  defineclass: (instruction, [base, superclass], _op, _self, env) => defineClass(instruction, env, base, superclass),
  definemethod: ({ name, body }, _operands, _op, _self, env) => defineMethod(env, name, body, null),
  definesmethod: ({ name, body }, [object], _op, _self, env) => defineMethod(env, name, body, singletonClassOf(object)),
  *once(_instruction, _operands, op, self, env) {
    env.captured = true;
    const value = yield callProc(new Closure(op.block!, env, self), []);
    return (op.value ??= value);
  },
};

export function perform(op: Op, operands: Value[], self: Value, env: Env | null, depth: number): Result {
  const instruction = op.instruction;
  vm.depth = depth;
  if (env !== null && op.needsCell) vm.cell = cellOf(env);
  try {
    return runOutcome(
      (op.operation ??= OPERATIONS[instruction.op] as Operation<Opcode>)(instruction, operands, op, self, env!),
    );
  } catch (caught) {
    return raiseCaught(caught);
  }
}

/** The Array that `expandarray` takes apart. */
export function destructure(op: Op, value: Value, depth: number): Result {
  if (value instanceof RArray) return value;
  op.hasConverted = true;
  vm.depth = depth;
  return arrayFor(value, "to_ary");
}

function takeCell(): Cell {
  const cell = vm.cell!;
  vm.cell = null;
  return cell;
}

function literalCall(literal: RString, op: Op): Result {
  const site = op.site!;
  const target = site.targetFor(literal.shape);
  if (!isBuiltin(target.method)) return send(literal.copy(), site.name);
  op.assumptions = [target.lookup];
  return (op.value = literal);
}

function* literalValues(literals: readonly Literal[]): Task<Value[]> {
  const values: Value[] = [];
  for (const literal of literals) values.push(yield* literalValue(literal));
  return values;
}

function* firstStaticHash(pairs: readonly Literal[], op: Op): Task {
  const hash = (yield* settle(storePairs(new RHash(), yield* literalValues(pairs)))) as RHash;
  op.hashModel = hash;
  return hash.copy();
}

/** A literal remembers the keys that it first had, and shares their layout whenever it has the very same ones. */
function newHash(pairs: Value[], op: Op): Outcome {
  if (pairs.length === 0) return new RHash();
  const model = op.hashModel;
  if (model) {
    const values = filledList<Value>(model.size, null);
    let at = 0;
    for (; at < values.length && model.keyAt(at) === pairs[2 * at]; at++) values[at] = pairs[2 * at + 1];
    if (at === values.length) return model.withValues(values);
  }
  const hash = storePairs(new RHash(), pairs);
  if (model === undefined) op.hashModel = hash instanceof RHash ? modelOf(hash, pairs.length / 2) : null;
  return hash;
}

/** Null unless the keys are distinct and can never change. */
function modelOf(hash: RHash, count: number): RHash | null {
  const isFixed = (key: Value): boolean => !(key instanceof RBasic) || key.shape === shapes.string.asFrozen();
  return hash.size === count && hash.keys().every(isFixed) ? hash.withValues(filledList(count, null)) : null;
}

function noteLength(op: Op, splatted: Value): void {
  const length = splatted instanceof RArray ? splatted.elements.length : VARIES;
  op.splatLength = op.splatLength === null || op.splatLength === length ? length : VARIES;
}

function append(array: RArray, values: readonly Value[]): RArray {
  if (values.length > 32 + array.elements.length) array.elements = array.elements.concat(values);
  else for (let index = 0; index < values.length; index++) array.elements.push(values[index]);
  return array;
}

function appendSplat(array: RArray, value: Value): Outcome {
  if (value === null) return array;
  return mapResult(arrayFor(value, "to_a"), (spread) => append(array, (spread as RArray).elements));
}

function classVariableModule(op: Op): RModule {
  const module = classVariableBase(op.owner.scope);
  if (module === null) throw runtimeError("class variable access from toplevel");
  return module;
}

/** What `base::NAME` gave here before, if that still holds. */
export function cachedConstant(op: Op, base: Value): Value | undefined {
  const known = op.scopedConstants;
  return known?.assumption.valid && base instanceof RModule ? known.values.get(base) : undefined;
}

function* resolveConstant(name: string, base: Value, allowNil: Value, op: Op): Task {
  const isLexical = base === null && allowNil === true;
  const module = isLexical ? op.owner.scope.lexical.module : checkModule(base);
  const assumption = constantAssumption(name);
  const found = yield* loadConstant(isLexical ? lexicalTables(op.owner.scope) : scopedTables(module), name);
  if (!isLexical && isSettled(found?.entry, true)) {
    if (op.scopedConstants?.assumption !== assumption) op.scopedConstants = { assumption, values: new WeakMap() };
    op.scopedConstants.values.set(module, found!.value);
  }
  return yield* constantValue(module, name, found, !isLexical);
}

/** Most constants are there already, and are found with no Task. */
function settledConstant(path: readonly string[], op: Op): Value | undefined {
  let value: Value | undefined = classes.Object;
  for (let index = 0; index < path.length; index++) {
    const name = path[index];
    if (name === "") continue;
    if (!(value instanceof RModule)) return undefined;
    const entry: ConstantEntry | undefined =
      index === 0 ? firstEntry(lexicalTables(op.owner.scope), name) : firstEntry(scopedTables(value), name);
    if (!isSettled(entry, index > 0)) return undefined;
    value = entry!.value;
  }
  op.assumptions = path.map(constantAssumption);
  return (op.value = value);
}

function* resolveConstantPath(path: readonly string[], op: Op): Task {
  const scope = op.owner.scope;
  const assumptions = path.map(constantAssumption);
  let cacheable = true;
  let value: Value = classes.Object;
  for (const [index, name] of path.entries()) {
    if (name === "") continue;
    const module: RModule = index === 0 ? scope.lexical.module : checkModule(value);
    const search = (): ReturnType<typeof loadConstant> =>
      loadConstant(index === 0 ? lexicalTables(scope) : scopedTables(module), name);
    // An autoload may have defined the constant somewhere that the first search had passed.
    const found = (yield* search()) ?? (yield* search());
    if (path.length === 1 && !hasBuiltin(module, "const_missing") && !firstEntry(lexicalTables(scope), name)) {
      op.absence = constantAssumption(name);
    }
    cacheable &&= isSettled(found?.entry, index > 0);
    value = yield* constantValue(module, name, found, index > 0);
  }
  if (cacheable) {
    op.value = value;
    op.assumptions = assumptions;
  }
  return value;
}
