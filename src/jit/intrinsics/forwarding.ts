import { instanceShapeOf } from "../../object/allocation.ts";
import { lookup } from "../../object/method-lookup.ts";
import { RClass } from "../../object/module.ts";
import { objectConstructor } from "../../object/object.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { CallSite, sendFlagsOf } from "../../vm/call-site.ts";
import { fits } from "../binding.ts";
import { callBlock } from "../blocks.ts";
import type { Builder } from "../builder.ts";
import { type Call, callMethod, compileCall, enterBody, newCall, withArgs, withOperands } from "../calls.ts";
import { shapeExpression } from "../guards.ts";
import { Join } from "../joins.ts";
import { sentBody } from "../runtime.ts";
import { ofShapes, shapesOf } from "../types.ts";
import { Constant, symbolOf } from "../values.ts";
import { DONE, type Intrinsic, type Intrinsics, perClass } from "./intrinsic.ts";

// The builtins that only pass a call on.

/** The class that a receiver must be, since its singleton class is known. */
export function classOfReceiver(b: Builder, { receiver }: Call): RClass | null {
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
  if (klass.allocator !== "object") b.forgetShapes();
  callMethod(
    b,
    newCall(call.site, object, call, call.operandCount, {
      resolve: call.resolve,
      generic: call.generic,
      constructed: object,
    }),
    initializer.method,
  );
  return DONE;
};

/** How many of the names that a `send` has been given are each worth a test and inlined code. */
const MAX_INLINED_NAMES = 6;

/** The call that `send` makes of a name, if every possible receiver has such a method. */
function sentCall(b: Builder, call: Call, name: RSymbol, flags: number, callBuiltin: () => void): Call | null {
  const [original, args] = [call.site, call.args.slice(1)];
  const site = new CallSite({ name: name.name, argc: args.length, flags, keywords: [] }, original.position);
  site.targets.push(...original.targets.map(({ shape }) => site.targetFor(shape)));
  site.receiverKinds = original.receiverKinds;
  site.argumentKinds = original.argumentKinds;
  const exists = shapesOf(b.typeOf(call.receiver))?.every((shape) => site.targetFor(shape).method !== null);
  const detours = call.keywords.keys.length > 0 ? { generic: callBuiltin } : undefined;
  return exists ? newCall(site, call.receiver, withArgs(call, args), call.operandCount, detours) : null;
}

function sender(builtin: string): Intrinsic {
  const flags = sendFlagsOf(builtin);
  return (b, call, callBuiltin) => {
    const { site, receiver, args, keywords, constructed } = call;
    if (args.length === 0 || constructed !== undefined) return undefined;
    const literal = symbolOf(args[0]);
    const seen = literal === null ? [...(site.sent?.keys() ?? [])] : [literal];
    Join.around(b, (end) => {
      for (const name of seen.length > MAX_INLINED_NAMES ? [] : seen) {
        if (literal === null && !b.hasRoomForCopies) break;
        const sent = b.state && sentCall(b, call, name, flags, callBuiltin);
        if (sent === null) continue;
        b.when(literal === null ? `${b.box(args[0])} === ${b.ref(name)}` : "true", () => {
          compileCall(b, sent);
          end.arrive();
        });
      }
      if (b.state === null) return;
      if (site.sendFlags === flags && keywords.keys.length === 0) {
        // A splat has been taken apart by now.
        const cache =
          site.countBit > 0
            ? site
            : new CallSite({ name: site.name, argc: args.length, flags: 0, keywords: [] }, site.position);
        const body = b.temporary(
          `${b.ref(sentBody)}(${b.ref(cache)}, ${b.box(args[0])}, ${shapeExpression(b, receiver)})`,
        );
        b.when(`${body} !== null`, () => {
          b.drop(call.operandCount);
          b.push(b.call(enterBody(b, body, withOperands(call, receiver, args.slice(1)))));
          end.arrive();
        });
      }
      callBuiltin();
      end.arrive();
    });
    return DONE;
  };
}

export function forwardingIntrinsics(): Intrinsics {
  return {
    "Class#new": perClass(construct),
    "Proc#call"(b, call) {
      callBlock(b, call);
      return DONE;
    },
    "BasicObject#__send__": sender("__send__"),
    "Kernel#send": sender("send"),
    "Kernel#public_send": sender("public_send"),
  };
}
