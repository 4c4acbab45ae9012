import { UNWIND } from "../../object/result.ts";
import { standsFor } from "../../vm/backtrace.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import { Calling, type NativeMethod } from "../../vm/native-method.ts";
import { BUILTIN_WEIGHT, vm } from "../../vm/state.ts";
import { fits } from "../binding.ts";
import type { Builder } from "../builder.ts";
import { type Call, callBody } from "../calls.ts";
import { Exit } from "../exits.ts";
import { Constant } from "../values.ts";
import { DONE, type Intrinsic } from "./intrinsic.ts";

// Calls of the builtins that declare how to do without their wrappers.

const NO_REST: readonly never[] = [];

/** The arguments of the builtin's function, or null if one of them may need converting. */
function argumentsFor(b: Builder, call: Call, { signature, parameters }: NativeMethod): string[] | null {
  if (call.args.length > signature.lead + signature.optional || call.keywords.keys.length > 0) return null;
  const given = call.args.slice();
  const passed = [b.box(call.receiver)];
  for (const { role, conversion } of parameters) {
    const slot = role === "block" ? call.block : (given.shift() ?? b.absent);
    if (conversion !== null && !(slot instanceof Constant && conversion.accept(slot.value!) === slot.value))
      return null;
    passed.push(role === "rest" ? b.ref(NO_REST) : b.box(slot));
  }
  return passed;
}

export function directCall(method: NativeMethod): Intrinsic {
  const { calling = Calling.Wrapped, standIn } = method.options!;
  return (b, call) => {
    const substitute = standIn?.body;
    if (substitute && fits(substitute.signature, call, true)) {
      standsFor.set(codeOf(substitute)!, method);
      callBody(b, call, substitute);
      return DONE;
    }
    const passed = calling === Calling.Wrapped || call.constructed ? null : argumentsFor(b, call, method);
    if (passed === null) return undefined;
    const expression = `${b.ref(method.body)}(${passed.join(", ")})`;
    if (calling === Calling.Leaf) return b.value(expression);
    b.drop(call.operandCount);
    if (calling === Calling.Stopping) {
      b.emit(`${expression};`);
      if (!b.mustRetry) b.emit(`{ ${new Exit(b, "unwind", "").statements(`stopIn(${b.ref(method)})`)} }`);
      b.state = null;
    } else {
      b.emit(`${b.ref(vm)}.depth = d + ${BUILTIN_WEIGHT};`);
      const result = b.temporary(expression);
      b.push(b.call(`${result} === ${b.ref(UNWIND)} ? ${b.ref(method)}.unwinding() : ${result}`));
    }
    return DONE;
  };
}
