import type { InstructionOf, Opcode } from "../bytecode/instruction.ts";
import type { Literal } from "../bytecode/literal.ts";
import { RArray } from "../object/array.ts";
import { isFrozen } from "../object/class-of.ts";
import { RHash } from "../object/hash.ts";
import { lookup } from "../object/method-lookup.ts";
import { RClass } from "../object/module.ts";
import { RRange } from "../object/range.ts";
import { Traits } from "../object/string-traits.ts";
import { classes, shapes } from "../object/world.ts";
import { globalNamed } from "../vm/globals.ts";
import { frozenLiteral, simpleLiteral } from "../vm/literals.ts";
import { isBuiltin } from "../vm/method-bodies.ts";
import { VARIES } from "../vm/op.ts";
import { NEEDS_ENV, cachedConstant, perform } from "../vm/operations.ts";
import { matchListPlainly } from "../vm/patterns.ts";
import { vm } from "../vm/state.ts";
import type { Builder } from "./builder.ts";
import { compileCall, newCall, plainArguments } from "./calls.ts";
import { guardLayout, guardTags, testLayout, testShapes, testTags } from "./guards.ts";
import { canRead, expectShapes } from "./instance-variables.ts";
import { symbolText } from "./intrinsics/made-names.ts";
import { kindOf } from "./intrinsics/object.ts";
import { copyLiteral } from "./intrinsics/string-literals.ts";
import { concatenate } from "./intrinsics/string.ts";
import { Join } from "./joins.ts";
import { booleanOf, passCell, cellExpression } from "./locals.ts";
import { callConstMissing, readClassVariable, testDefined, writeClassVariable } from "./lookups.ts";
import { MAX_VIRTUAL_SIZE, newArray, newHash } from "./objects.ts";
import { Tag, laidOut, ofShapes, tagged } from "./types.ts";
import { Constant, MadeName, type Val, VirtualArray, VirtualHash, symbolEntries } from "./values.ts";

/** Ends the path at an instruction that has never run, if that is still the policy. */
export function skipIfUnused(b: Builder, unused: boolean): boolean {
  if (!unused || !b.unit.history.skipsUnusedCode || b.cautious) return false;
  b.leave("guess", "code that had not run before");
  return true;
}

/** The result, or undefined to run the interpreter's own Operation. */
type FastPath<Name extends Opcode> = (b: Builder, instruction: InstructionOf<Name>, operands: Val[]) => Val | undefined;

const FAST_PATHS: { readonly [Name in Opcode]?: FastPath<Name> } = {
  putspecialobject: (b, { kind }) => (kind === "vmcore" ? b.constant(vm.core) : undefined),
  putstring: (b, { value }) => copyLiteral(b, frozenLiteral(value), 0),
  putchilledstring: (b, { value }) => copyLiteral(b, frozenLiteral(value), Traits.ChilledLiteral),
  anytostring: (b, _instruction, [, converted]) => (guardLayout(b, converted, "String") ? converted : undefined),
  intern: (_b, _instruction, [text]) => (text instanceof MadeName ? text.shared : undefined),
  newarray: (b, _instruction, operands) => newArray(b, b.position, operands),
  duparray(b, { values }) {
    const elements = constantsOf(b, values);
    return elements && newArray(b, b.position, elements);
  },
  newhash: (b, _instruction, operands) => hashLiteral(b, operands),
  duphash(b, { pairs }) {
    const operands = constantsOf(b, pairs);
    return operands && hashLiteral(b, operands);
  },
  newrange(b, { exclusive }, operands) {
    const ends = operands[1] instanceof Constant && operands[1].value === null ? [operands[0]] : operands;
    if (b.cautious || ends.some((end) => testTags(b, end, Tag.Fixnum) === "false")) return undefined;
    for (const end of ends) guardTags(b, end, Tag.Fixnum);
    return b.value(
      `new ${b.ref(RRange)}(${b.boxAll(operands)}, ${exclusive}, ${b.ref(shapes.range)})`,
      ofShapes([shapes.range]),
    );
  },
  splatarray(b, { copy }, [value]) {
    if (value instanceof VirtualArray && !copy) return value;
    const elements = b.hints.allocated.has(b.position) ? undefined : spread(b, value);
    if (elements !== undefined) return newArray(b, b.position, elements);
    if (b.op.operation === null || b.op.hasConverted || !guardLayout(b, value, "Array")) return undefined;
    return copy ? b.value(`new ${b.ref(RArray)}(${b.box(value)}.elements.slice())`, ofShapes([shapes.array])) : value;
  },
  concattoarray: (b, _instruction, [array, value]) =>
    array instanceof VirtualArray ? extend(b, array, spread(b, value)) : undefined,
  pushtoarray: (b, _instruction, [array, ...values]) =>
    array instanceof VirtualArray ? extend(b, array, values) : undefined,
  pushtoarraykwsplat(b, _instruction, [array, hash]) {
    return array instanceof VirtualArray && hash instanceof VirtualHash
      ? extend(b, array, hash.keys.length > 0 ? [hash] : [])
      : undefined;
  },
  checktype: (b, { type }, [value]) =>
    booleanOf(b, testLayout(b, value, type === "array" ? "Array" : type === "hash" ? "Hash" : "String")),
  getglobal(b, { name }) {
    const global = globalNamed(name);
    if (vm.isolation !== null || global.variable.value === undefined || b.cautious) return undefined;
    const value = b.value(`${b.ref(global)}.variable.value`);
    b.guard(`${value.js} !== undefined`);
    return value;
  },
  setglobal(b, { name }, [value]) {
    const global = globalNamed(name);
    if (vm.isolation !== null || global.variable.accessor !== null || b.cautious) return undefined;
    b.guard(`${b.ref(global)}.variable.accessor === null`);
    b.emit(`${b.ref(global)}.variable.value = ${b.box(value)};`);
    return value;
  },
  getconstant(b, _instruction, [base]) {
    const known = base instanceof Constant ? cachedConstant(b.op, base.value!) : undefined;
    if (known === undefined) return undefined;
    b.assume(b.op.scopedConstants!.assumption);
    return b.constant(known);
  },
  getspecial(b, { key, part }) {
    if (key > 1 || typeof part === "string") return undefined;
    const cell = cellExpression(b, b.activation);
    if (key === 0) return b.value(`${cell}.lastLine`);
    return b.value(part === null ? `${cell}.lastMatch` : `${cell}.lastMatch?.group(${part}) ?? null`);
  },
  definedivar(b, { name }) {
    const self = b.activation.self;
    const possible = expectShapes(b, self, b.op.variable!);
    if (possible === null || !canRead(possible, name)) return undefined;
    const holders = possible.filter((shape) => shape.indexOf(name) >= 0);
    return b.value(`${testShapes(b, self, holders)} ? true : null`, tagged(Tag.True | Tag.Nil));
  },
  checkmatch(b, { kind, array }, [target, pattern]) {
    if (array && kind !== "when" && b.op.operation !== null && !b.op.hasConverted && !b.cautious) {
      const patterns = pattern instanceof VirtualArray ? `[${b.boxAll(pattern.elements)}]` : `${pattern.js}.elements`;
      const matches = b.temporary(`${b.ref(matchListPlainly)}(${kind === "rescue"}, ${b.box(target)}, ${patterns})`);
      b.guard(`${matches} !== undefined`);
      return booleanOf(b, matches);
    }
    if (kind !== "rescue" || array || !(pattern instanceof Constant && pattern.value instanceof RClass))
      return undefined;
    const matcher = lookup(pattern.value.klass, "===");
    b.assume(matcher);
    return matcher.method?.owner === classes.Module && isBuiltin(matcher.method)
      ? kindOf(b, target, pattern)
      : undefined;
  },
  defined: testDefined,
  getclassvariable: readClassVariable,
  setclassvariable: writeClassVariable,
};

export function compileOperation(b: Builder): void {
  const op = b.op;
  const instruction = op.instruction;
  const cached = op.cached;
  if (cached !== undefined) {
    for (const assumption of op.assumptions ?? []) b.assume(assumption);
    return b.push(b.constant(cached));
  }
  if (instruction.op === "opt_getconstant_path" && op.absence?.valid) return callConstMissing(b, instruction);
  if (instruction.op === "objtostring") return objectToString(b);
  const { pops, pushes } = op;
  const operands = b.peek(pops);
  if (instruction.op === "concatstrings") return concatenate(b, operands);
  let result = (FAST_PATHS[instruction.op] as FastPath<Opcode> | undefined)?.(b, instruction, operands);
  // A constant whose cache has gone stale is as good as new.
  if (result === undefined && skipIfUnused(b, op.operation === null || op.value !== undefined)) return;
  b.drop(pops);
  if (result === undefined) {
    const env = NEEDS_ENV.has(instruction.op) ? b.environmentOf(b.activation) : "null";
    if (op.needsCell) passCell(b);
    const self = instruction.op === "definedivar" || env !== "null" ? b.box(b.activation.self) : "null";
    const call = `${b.ref(perform)}(${b.ref(op)}, [${b.boxAll(operands)}], ${self}, ${env}, d)`;
    result = b.call(
      instruction.op === "opt_getconstant_path" || instruction.op === "once" || instruction.op === "putobject"
        ? `${b.ref(op)}.cached ?? ${call}`
        : call,
    );
  }
  if (pushes > 0) b.push(result);
}

function objectToString(b: Builder): void {
  const [value] = b.peek(1);
  const site = b.op.site!;
  const text = symbolText(b, value);
  if (text !== undefined) {
    b.drop(1);
    return b.push(text);
  }
  // With one path there is no merge, which would make a real String of the digits.
  const seen = site.targets.map((target) => target.shape);
  if (seen.length > 0 && seen.every((shape) => shape === shapes.fixnum) && !b.cautious) guardTags(b, value, Tag.Fixnum);
  Join.around(b, (done) => {
    b.when(testLayout(b, value, "String"), () => {
      b.state!.learn(value, laidOut("String"));
      done.arrive();
    });
    if (b.state !== null) compileCall(b, newCall(site, value, plainArguments([], b.nil), 1));
    done.arrive();
  });
}

function constantsOf(b: Builder, literals: readonly Literal[]): Val[] | undefined {
  const values = literals.map(simpleLiteral);
  return values.includes(undefined) ? undefined : values.map((value) => b.constant(value));
}

/** Where the keys are distinct constants that need no call to compare, every Hash made here shares their table. */
function hashLiteral(b: Builder, pairs: readonly Val[]): Val | undefined {
  const template = new RHash();
  for (let index = 0; index < pairs.length; index += 2) {
    const operand = pairs[index];
    const key = operand instanceof Constant ? operand.value : undefined;
    const slot = key === undefined || !isFrozen(key) ? undefined : template.find(key);
    if (slot === undefined || slot >= 0) return undefined;
    template.put(slot, key!, null);
  }
  const entries = symbolEntries(pairs);
  if (entries !== null) return newHash(b, b.position, entries);
  const values = b.boxAll(pairs.filter((_, index) => index % 2 === 1));
  return b.value(`${b.ref(template)}.withValues([${values}])`, ofShapes([shapes.hash]));
}

/** The elements of a splatted value, if it has always had the same number. */
function spread(b: Builder, value: Val): readonly Val[] | undefined {
  if (value instanceof VirtualArray) return value.elements;
  const length = b.op.splatLength ?? VARIES;
  if (length === VARIES || length > MAX_VIRTUAL_SIZE || b.cautious || !guardLayout(b, value, "Array")) return undefined;
  b.guard(`${value.js}.elements.length === ${length}`);
  return Array.from({ length }, (_, index) => b.value(`${value.js}.elements[${index}]`));
}

/** An Array that is still being built has no other reference, so a longer one can take its place. */
function extend(b: Builder, array: VirtualArray, values: readonly Val[] | undefined): Val | undefined {
  return values && newArray(b, array.origin, [...array.elements, ...values]);
}
