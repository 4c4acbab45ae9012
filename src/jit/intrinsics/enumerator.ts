import { CallFlag } from "../../bytecode/instruction.ts";
import type { Shape } from "../../object/shape.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { classNamed } from "../../object/world.ts";
import { CallSite } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { compileCall, newCall, plainArguments } from "../calls.ts";
import { guardShapes } from "../guards.ts";
import { Tag, is, ofShapes, shapesOf } from "../types.ts";
import { type Val, symbolOf } from "../values.ts";
import { DONE, type Intrinsic, type Intrinsics } from "./intrinsic.ts";

// A chain such as `each_with_index.map { }` is inlined whole where its enumerator is made in the same compilation.

/** The call that an enumerator was made for. */
interface Origin {
  readonly name: string;
  readonly argumentCount: number;
  readonly receivers: readonly Shape[];
  /** The receiver's own, if that is an enumerator too. */
  readonly inner: Origin | undefined;
}

const origins = new WeakMap<Val, Origin>();

function creating(isSized: boolean): Intrinsic {
  return (b, { args: [receiver, given, ...rest], keywords, block }, callBuiltin) => {
    const name = symbolOf(given);
    const sizer = isSized ? symbolOf(rest[0]) : null;
    const args = rest.slice(Number(isSized));
    const receivers = shapesOf(b.typeOf(receiver));
    if (name === null || !receivers?.length || keywords.keys.length > 0 || (isSized && sizer === null))
      return undefined;
    if (receivers.some(({ klass }) => klass.inherits(classNamed("Enumerator::Lazy")))) return undefined;
    const origin = { name: name.name, argumentCount: args.length, receivers, inner: origins.get(receiver) };
    if (block === b.nil) return construct(b, origin, receiver, args, sizer);
    callBuiltin();
    const [made] = b.peek(1);
    b.state!.learn(made, ofShapes([classNamed("Enumerator").rootShape()]));
    origins.set(made, origin);
    return DONE;
  };
}

function construct(b: Builder, origin: Origin, receiver: Val, args: readonly Val[], sizer: RSymbol | null): Val {
  const klass = classNamed("Enumerator");
  const blank = `${b.ref(klass.allocator!)}(${b.ref(klass.rootShape())})`;
  const call = `${b.box(receiver)}, ${b.ref(origin.name)}, [${b.boxAll(args)}]`;
  const made = b.value(`${blank}.setCall(${call})`, ofShapes([klass.rootShape()]));
  if (sizer !== null) b.emit(`${made.js}.size = ${b.ref(sizer.name)};`);
  origins.set(made, origin);
  return made;
}

/** It reads the call from the enumerator itself, which a program may have initialized again. */
const run: Intrinsic = (b, call) => {
  const [enumerator] = call.args;
  const origin = origins.get(enumerator);
  if (origin === undefined || b.cautious || !is(b.typeOf(call.block), Tag.Object)) return undefined;
  const { name, argumentCount, receivers, inner } = origin;
  const site = new CallSite({ name, argc: argumentCount, flags: CallFlag.FCALL, keywords: [] }, null);
  if (receivers.some((shape) => site.targetFor(shape).method?.body.usesCell ?? true)) return undefined;
  const { js } = enumerator;
  b.guard(`${js}.method === ${b.ref(name)} && ${js}.args.length === ${argumentCount} && ${js}.keywords === undefined`);
  const receiver = b.value(`${js}.receiver`);
  guardShapes(b, receiver, receivers);
  if (inner !== undefined) origins.set(receiver, inner);
  const args = Array.from({ length: argumentCount }, (_, index) => b.value(`${js}.args[${index}]`));
  compileCall(b, newCall(site, receiver, plainArguments(args, call.block), call.operandCount));
  return DONE;
};

export function enumeratorIntrinsics(): Intrinsics {
  return {
    "%Primitive#enumerator": creating(false),
    "%Primitive#sized_enumerator": creating(true),
    "%Primitive#enumerator_run": run,
  };
}
