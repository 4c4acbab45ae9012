import { constantAssumption } from "../../object/constant-entry.ts";
import { RModule } from "../../object/module.ts";
import type { Shape } from "../../object/shape.ts";
import { firstEntry, inheritedTables, isSettled } from "../../vm/constants.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { testShapes } from "../guards.ts";
import { canRead, expectWritable, readVariable, writeVariable } from "../instance-variables.ts";
import { booleanOf } from "../locals.ts";
import { shapesOf } from "../types.ts";
import { Constant, type Val, symbolOf } from "../values.ts";
import type { Intrinsic, Intrinsics } from "./intrinsic.ts";

// Reflection with a name that is known when compiling costs no more than the syntax that it stands for.

const VARIABLE_NAME = /^@[A-Za-z_]\w*$/;

function onVariable(compile: (b: Builder, call: Call, name: string, possible: Shape[]) => Val | undefined): Intrinsic {
  return (b, call) => {
    const name = symbolOf(call.args[0])?.name ?? "";
    const possible = shapesOf(b.typeOf(call.receiver));
    return VARIABLE_NAME.test(name) && possible?.length && canRead(possible, name)
      ? compile(b, call, name, possible)
      : undefined;
  };
}

function knownConstant(b: Builder, { receiver, args }: Call): Val | undefined {
  const name = args.length === 1 ? symbolOf(args[0])?.name : undefined;
  if (name === undefined || !(receiver instanceof Constant && receiver.value instanceof RModule)) return undefined;
  const entry = firstEntry(inheritedTables(receiver.value), name);
  if (!isSettled(entry, true)) return undefined;
  b.assume(constantAssumption(name));
  return b.constant(entry!.value);
}

export function reflectionIntrinsics(): Intrinsics {
  return {
    "Kernel#instance_variable_get": onVariable((b, { receiver }, name, possible) =>
      readVariable(b, receiver, name, possible),
    ),
    "Kernel#instance_variable_set": onVariable((b, { receiver, args: [, value] }, name, possible) => {
      if (!expectWritable(b, possible)) return undefined;
      writeVariable(b, receiver, name, possible, value);
      return value;
    }),
    "Kernel#instance_variable_defined?": onVariable((b, { receiver }, name, possible) => {
      const holders = possible.filter((shape) => shape.indexOf(name) >= 0);
      return booleanOf(b, testShapes(b, receiver, holders));
    }),
    "Module#const_get": knownConstant,
    "Module#const_defined?": (b, call) => knownConstant(b, call) && b.constant(true),
  };
}
