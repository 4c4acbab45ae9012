import { CallFlag } from "../bytecode/instruction.ts";
import { allocate } from "../object/allocation.ts";
import { RBasic } from "../object/basic.ts";
import type { MethodBody, MethodEntry } from "../object/method-entry.ts";
import { lookup } from "../object/method-lookup.ts";
import { RClass, type RModule } from "../object/module.ts";
import type { Shape } from "../object/shape.ts";
import { symbol } from "../object/symbol.ts";
import { shapes, world } from "../object/world.ts";
import type { CallSite, Target } from "../vm/call-site.ts";
import { Code } from "../vm/code.ts";
import { superMethod } from "../vm/dispatch.ts";
import { Attribute, PreludeMethod, ProcMethod, codeOf } from "../vm/method-bodies.ts";
import { NativeMethod } from "../vm/native-method.ts";
import { OpKind } from "../vm/op.ts";
import { replaceResult } from "../vm/results.ts";
import { vm } from "../vm/state.ts";
import { MAX_SHAPES } from "../vm/shape-cache.ts";
import { VariableSite } from "../vm/variable-site.ts";
import { calleeKey, inline, isKnownBlock, shouldInline } from "./activations.ts";
import { bind, fits } from "./binding.ts";
import type { Builder } from "./builder.ts";
import { guardShapes, shapeExpression, testShapes } from "./guards.ts";
import { canRead, expectWritable, readVariable, writeVariable } from "./instance-variables.ts";
import { intrinsicFor } from "./intrinsics/index.ts";
import { type DONE, conclude } from "./intrinsics/intrinsic.ts";
import { withLiteralsSettled } from "./intrinsics/string-literals.ts";
import { Join } from "./joins.ts";
import { evaluated, homePlace, passCell } from "./locals.ts";
import { directInitializer, sendDynamically } from "./runtime.ts";
import { Tag, admits, ofShapes, shapesOf, tagOf } from "./types.ts";
import { Constant, type Keywords, KnownBlock, type Val } from "./values.ts";

export interface Arguments {
  readonly args: readonly Val[];
  readonly keywords: Keywords;
  /** A Proc or nil. */
  readonly block: Val;
}

export interface Call extends Arguments, Detours {
  readonly site: CallSite;
  readonly receiver: Val;
  /** What the instruction drops from the stack once its last guard has passed. */
  readonly operandCount: number;
}

interface Detours {
  /** How the method is found, if not by the site. */
  readonly resolve?: (shape: Shape) => Target;
  /** Compiles the call with nothing known, where passing `args` to the site would not do. */
  readonly generic?: () => void;
  /** The new object, when this is its `initialize`. */
  readonly constructed?: Val;
}

export const NO_KEYWORDS: Keywords = { keys: [], values: [] };

/** Every Call is made here, with all its fields in one order. Object spread would give each a layout of its own. */
export function newCall(
  site: CallSite,
  receiver: Val,
  { args, keywords, block }: Arguments,
  operandCount: number,
  { resolve, generic, constructed }: Detours = {},
): Call {
  return { site, receiver, args, keywords, block, operandCount, resolve, generic, constructed };
}

export function plainArguments(args: readonly Val[], block: Val): Arguments {
  return { args, keywords: NO_KEYWORDS, block };
}

export function withOperands(call: Call, receiver: Val, args: readonly Val[]): Call {
  return newCall(call.site, receiver, withArgs(call, args), call.operandCount, call);
}

export function withArgs({ keywords, block }: Arguments, args: readonly Val[]): Arguments {
  return { args, keywords, block };
}

/** The receivers for which a call runs one method. Null is the slow path. */
interface Case {
  readonly method: MethodEntry | null;
  readonly shapes: Shape[];
}

/** Picks the method by the receiver's shape, and leaves the result in place of the operands. */
export function compileCall(b: Builder, call: Call): void {
  const { site, receiver } = call;
  const type = b.typeOf(receiver);
  const known = receiver instanceof Constant && hasOwnClass(receiver.value) ? [receiver.value.shape] : shapesOf(type);
  const seen = site.targets.map((target) => target.shape).filter((shape) => admits(type, shape));
  const megamorphic = site.targets.length > MAX_SHAPES;

  if (known !== null && known.length > 0) {
    const cases = casesOf(b, call, known);
    if (cases.length === 1) return callMethod(b, call, cases[0].method);
  }
  // With too many classes to list, numbers and the like are still worth a test.
  const cases = casesOf(b, call, megamorphic ? seen.filter((shape) => tagOf(shape) !== Tag.Object) : seen);
  const complete = cases.length > 0 && !megamorphic && !b.cautious;
  Join.around(b, (end) => {
    for (const { method, shapes } of cases) {
      if (b.state === null) return;
      const run = (): void => {
        b.state!.learn(receiver, ofShapes(shapes));
        callMethod(b, call, method);
        end.arrive();
      };
      if (!complete || shapes !== cases[cases.length - 1].shapes) {
        b.when(testShapes(b, receiver, shapes), run);
      } else {
        guardShapes(b, receiver, shapes);
        run();
      }
    }
    if (b.state !== null) callAnyReceiver(b, call, megamorphic ? sharedMethods(site) : [], end);
    end.arrive();
  });
}

/** The methods that many of the objects seen at a site have in common. */
function sharedMethods({ targets }: CallSite): MethodEntry[] {
  const current = targets.filter(({ shape, lookup: found }) => found.valid && tagOf(shape) === Tag.Object);
  const firsts = current.filter(({ direct }, index) => current.findIndex((other) => other.direct === direct) === index);
  return firsts
    .filter(({ direct }) => direct && current.filter((other) => other.direct === direct).length * 3 >= current.length)
    .map(({ method }) => method!);
}

/** Asks the site's cache for the method. Those that are `likely` can still be inlined. */
function callAnyReceiver(b: Builder, call: Call, likely: readonly MethodEntry[], end: Join): void {
  const { site, receiver, generic, resolve } = call;
  if (generic !== undefined || resolve !== undefined || site.countBit === 0) return callGenerically(b, call);
  const target = b.temporary(`${b.ref(site)}.targetOf(${shapeExpression(b, receiver)})`);
  const body = b.temporary(`${target}.direct`);
  constructAnyClass(b, call, target, end);
  for (const method of likely) {
    b.when(`${body} === ${b.ref(method.body)}`, () => {
      callMethod(b, call, method);
      end.arrive();
    });
  }
  b.drop(call.operandCount);
  if (world.cellMethodNames.has(site.name)) passCell(b);
  b.push(b.call(`${body} !== null ? ${enterBody(b, body, call)} : ${generalSend(b, call)}`));
}

/** Where `new` has met too many classes to list, this still goes straight to `initialize`. */
function constructAnyClass(b: Builder, call: Call, target: string, end: Join): void {
  const { site, receiver } = call;
  const builtin = site.targets
    .map(({ method }) => method?.body)
    .find((body) => body instanceof NativeMethod && body.label === "Class#new");
  if (builtin === undefined) return;
  const klass = b.box(receiver);
  const found = `${b.ref(directInitializer)}(${klass}, ${site.countBit})`;
  const initializer = b.temporary(`${target}.method?.body === ${b.ref(builtin)} ? ${found} : null`);
  b.when(`${initializer} !== null`, () => {
    const object = b.value(`${b.ref(allocate)}(${klass})`);
    b.drop(call.operandCount);
    b.call(
      `${b.ref(replaceResult)}(${enterBody(b, initializer, withOperands(call, object, call.args))}, ${object.js})`,
    );
    b.push(object);
    end.arrive();
  });
}

/** An expression that calls the body in a variable, which takes the arguments as they are. */
export function enterBody(b: Builder, body: string, { receiver, block, args }: Call): string {
  return `${body}.entry(${b.boxAll([receiver, block])}, d, ${b.boxAll(args)})`;
}

function generalSend(b: Builder, { site, receiver, args, block }: Call): string {
  const subjects = b.boxAll([site.flags & CallFlag.FCALL ? b.nil : b.activation.self, receiver, block]);
  return `${b.ref(sendDynamically)}(${b.ref(site)}, ${subjects}, d, [${b.boxAll(args)}])`;
}

/** An object with a singleton class keeps that class for good. */
function hasOwnClass(value: unknown): value is RBasic {
  return value instanceof RBasic && value.klass.attached === value;
}

function casesOf(b: Builder, { site, resolve }: Call, shapes: readonly Shape[]): Case[] {
  const cases = new Map<MethodBody | undefined, Case>();
  for (const shape of shapes) {
    const target = resolve === undefined ? site.targetFor(shape) : resolve(shape);
    const found = target.lookup.method;
    const mayCall = resolve === undefined && found?.visibility === "protected" && isInside(b, found.owner);
    const method = target.method ?? (mayCall ? found : null);
    b.assume(target.lookup);
    const existing = cases.get(method?.body);
    if (existing === undefined) cases.set(method?.body, { method, shapes: [shape] });
    else existing.shapes.push(shape);
  }
  return [...cases.values()];
}

/** Whether `self` is sure to be a kind of `module`. */
function isInside(b: Builder, module: RModule): boolean {
  const home = homePlace(b);
  const owner = typeof home === "string" ? undefined : home.code.method?.owner;
  return owner instanceof RClass && owner.inherits(module);
}

function isMissing(b: Builder, klass: RClass, name: string, isSuper: boolean): boolean {
  if (!isSuper) return lookup(klass, name).method === null;
  const context = b.activation.code.method!;
  return klass.inherits(context.owner) && superMethod(klass, context) === null;
}

/** Calls the program's own `method_missing` directly, if every possible receiver has the same one. */
function callMissing(b: Builder, call: Call): boolean {
  const { site, receiver, args, resolve, constructed } = call;
  const possible = shapesOf(b.typeOf(receiver));
  const isSuper = b.op.kind === OpKind.Super && site === b.op.site;
  if (!possible?.length || (resolve !== undefined && !isSuper) || constructed !== undefined) return false;
  const name = isSuper ? b.activation.code.method!.name : site.name;
  if (possible.some(({ klass }) => !isMissing(b, klass, name, isSuper))) return false;
  const handlers = possible.map(({ klass }) => lookup(klass, "method_missing"));
  const body = handlers[0].method?.body;
  const redirected = withOperands(call, receiver, [b.constant(symbol(name)), ...args]);
  if (!(body instanceof Code) || handlers.some(({ method }) => method?.body !== body)) return false;
  if (!fits(body.signature, redirected, true)) return false;
  for (const handler of handlers) b.assume(handler);
  const reason = site.flags & CallFlag.VCALL ? "variable" : site.flags & CallFlag.FCALL ? "function" : "undefined";
  b.emit(`${b.ref(vm)}.missingReason = "${isSuper ? "super" : reason}";`);
  callBody(b, redirected, body);
  return true;
}

function callGenerically(b: Builder, call: Call): void {
  if (call.generic !== undefined) return call.generic();
  b.drop(call.operandCount);
  if (world.cellMethodNames.has(call.site.name)) passCell(b);
  b.push(b.call(generalSend(b, call)));
}

/** Calls a method that is known to be the right one for the receiver. */
export function callMethod(b: Builder, call: Call, method: MethodEntry | null): void {
  if (method === null && callMissing(b, call)) return;
  if (method === null || !fits(method.body.signature, call, true)) return callGenerically(b, call);
  const body = method.body;
  call = withLiteralsSettled(b, call, body);
  const isBuiltin = body instanceof NativeMethod || body instanceof PreludeMethod;
  // Keywords that a builtin takes as a last Hash would not be among the `args` that its intrinsic sees.
  const isPlain = call.keywords.keys.length === 0 || body.signature.takesKeywords;
  let result: Val | typeof DONE | undefined;
  if (body instanceof Attribute) result = accessAttribute(b, call, body);
  else if (isBuiltin && isPlain && !mayBeQueue(b, call.receiver))
    result = intrinsicFor(body)?.(b, call, () => callBody(b, call, body));
  conclude(b, call, result, () => callBody(b, call, body));
}

/** The inline code for Arrays reads `elements`, which would make a queue an ordinary Array again each time. */
function mayBeQueue(b: Builder, receiver: Val): boolean {
  return b.typeOf(receiver).shapes?.includes(shapes.queue) ?? false;
}

export function callBody(b: Builder, call: Call, body: MethodBody): void {
  const { receiver, block, operandCount, constructed } = call;
  const code = body instanceof ProcMethod && body.isGuarded ? null : codeOf(body);
  b.drop(operandCount);
  if (code !== null && shouldInline(b, code, isKnownBlock(block))) {
    const slots = bind(b, body.signature, call, calleeKey(b, code)).map((slot) => evaluated(b, slot));
    const self = evaluated(b, receiver);
    const closure =
      body instanceof ProcMethod
        ? new KnownBlock(b.temporary(`${b.ref(body)}.bind(${b.box(self)})`), code, null)
        : null;
    return inline(b, { code, self, block, closure, constructed }, slots);
  }
  const slots = bind(b, body.signature, call, null);
  if (body.usesCell) passCell(b);
  const isRecursion = body === b.unit.code && b.unit.kind === "entry";
  const callee =
    code === null || body instanceof ProcMethod
      ? b.ref(body instanceof NativeMethod ? body.hotEntry : body.entry)
      : isRecursion
        ? b.unit.functionName
        : entryOf(b, code);
  const expression = `${callee}(${b.boxAll([receiver, block])}, d, ${b.boxAll(slots)})`;
  if (constructed === undefined) return b.push(b.call(expression));
  b.call(`${b.ref(replaceResult)}(${expression}, ${constructed.js})`);
  b.push(constructed);
}

/** V8 optimizes a caller again when a call's target changes, so a callee that is nearly hot is compiled along with it. */
function entryOf(b: Builder, code: Code): string {
  if (code.calls >= vm.callThreshold / 4) b.unit.warmCallees.add(code);
  return `${b.ref(code)}.entry`;
}

function accessAttribute(b: Builder, { receiver, args }: Call, { variable, writes }: Attribute): Val | undefined {
  const possible = shapesOf(b.typeOf(receiver));
  if (possible === null && !writes && vm.isolation === null) {
    return b.value(`${b.ref(new VariableSite(variable))}.read(${b.box(receiver)}, ${shapeExpression(b, receiver)})`);
  }
  if (possible === null || possible.length === 0) return undefined;
  if (!writes) return canRead(possible, variable) ? readVariable(b, receiver, variable, possible) : undefined;
  if (args.length !== 1 || !expectWritable(b, possible)) return undefined;
  writeVariable(b, receiver, variable, possible, args[0]);
  return args[0];
}
