import { CallFlag } from "../../bytecode/instruction.ts";
import type { Shape } from "../../object/shape.ts";
import { classNamed } from "../../object/world.ts";
import { CallSite } from "../../vm/call-site.ts";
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
}

const origins = new WeakMap<Val, Origin>();

const create: Intrinsic = (b, { args: [receiver, given, ...args], keywords }, callBuiltin) => {
  const name = symbolOf(given);
  const receivers = shapesOf(b.typeOf(receiver));
  if (name === null || !receivers?.length || keywords.keys.length > 0) return undefined;
  if (receivers.some(({ klass }) => klass.inherits(classNamed("Enumerator::Lazy")))) return undefined;
  callBuiltin();
  const [made] = b.peek(1);
  b.state!.learn(made, ofShapes([classNamed("Enumerator").rootShape()]));
  origins.set(made, { name: name.name, argumentCount: args.length, receivers });
  return DONE;
};

/** It reads the call from the enumerator itself, which a program may have initialized again. */
const run: Intrinsic = (b, call) => {
  const [enumerator] = call.args;
  const origin = origins.get(enumerator);
  if (origin === undefined || b.cautious || !is(b.typeOf(call.block), Tag.Object)) return undefined;
  const { name, argumentCount, receivers } = origin;
  const site = new CallSite({ name, argc: argumentCount, flags: CallFlag.FCALL, keywords: [] }, null);
  if (receivers.some((shape) => site.targetFor(shape).method?.body.usesCell ?? true)) return undefined;
  const { js } = enumerator;
  b.guard(`${js}.method === ${b.ref(name)} && ${js}.args.length === ${argumentCount} && ${js}.keywords === undefined`);
  const receiver = b.value(`${js}.receiver`);
  guardShapes(b, receiver, receivers);
  const args = Array.from({ length: argumentCount }, (_, index) => b.value(`${js}.args[${index}]`));
  compileCall(b, newCall(site, receiver, plainArguments(args, call.block), call.operandCount));
  return DONE;
};

export function enumeratorIntrinsics(): Intrinsics {
  return { "%Primitive#enumerator": create, "%Primitive#enumerator_run": run };
}
