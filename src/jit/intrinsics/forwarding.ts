import { CallFlag } from "../../bytecode/instruction.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { lookup } from "../../object/method-lookup.ts";
import { RClass } from "../../object/module.ts";
import { objectConstructor } from "../../object/object.ts";
import { RSymbol } from "../../object/symbol.ts";
import { CallSite } from "../../vm/call-site.ts";
import { fits } from "../binding.ts";
import { callBlock } from "../blocks.ts";
import type { Builder } from "../builder.ts";
import { type Call, callMethod, compileCall } from "../calls.ts";
import { ofShapes, shapesOf } from "../types.ts";
import { Constant } from "../values.ts";
import { DONE, type Intrinsic, type Intrinsics } from "./intrinsic.ts";

// The builtins that only pass a call on.

/** The class that a receiver must be, since its singleton class is known. */
function classOfReceiver(b: Builder, { receiver }: Call): RClass | null {
  if (receiver instanceof Constant) return receiver.value instanceof RClass ? receiver.value : null;
  const [only, other] = new Set(b.typeOf(receiver).shapes?.map((shape) => shape.klass.attached));
  return only instanceof RClass && other === undefined && only.allocator !== null ? only : null;
}

const construct: Intrinsic = (b, call) => {
  const klass = classOfReceiver(b, call);
  if (klass === null || klass.allocator === null || call.constructed !== undefined) return undefined;
  const initializer = lookup(klass, "initialize");
  if (initializer.method === null || !fits(initializer.method.body.signature, call, true)) return undefined;
  b.assume(initializer);
  const shape = instanceShapeOf(klass);
  const make =
    klass.allocator === "object" ? `new ${b.ref(objectConstructor(shape.inlineSlots))}` : b.ref(klass.allocator);
  const object = b.value(`${make}(${b.ref(shape)})`, ofShapes([shape]));
  if (klass.allocator !== "object") b.state!.forgetShapes();
  callMethod(b, { ...call, receiver: object, constructed: object }, initializer.method);
  return DONE;
};

function sender(flags: number): Intrinsic {
  return (b, call) => {
    const [name, ...args] = call.args;
    if (!(name instanceof Constant && name.value instanceof RSymbol) || call.keywords.keys.length > 0) return undefined;
    const original = call.site;
    const site = new CallSite({ name: name.value.name, argc: args.length, flags, keywords: [] }, original.position);
    site.targets.push(...original.targets.map(({ shape }) => site.targetFor(shape)));
    site.receiverKinds = original.receiverKinds;
    site.argumentKinds = original.argumentKinds;
    if (!shapesOf(b.typeOf(call.receiver))?.every((shape) => site.targetFor(shape).method !== null)) return undefined;
    compileCall(b, { ...call, site, args, resolve: undefined, generic: undefined });
    return DONE;
  };
}

export function forwardingIntrinsics(): Intrinsics {
  return {
    "Class#new": construct,
    "Proc#call"(b, call) {
      callBlock(b, call.receiver, call);
      return DONE;
    },
    "BasicObject#__send__": sender(CallFlag.FCALL),
    "Kernel#send": sender(CallFlag.FCALL),
    "Kernel#public_send": sender(0),
  };
}
