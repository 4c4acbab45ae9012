import { warn } from "../../vm/warnings.ts";
import { allocate } from "../../object/allocation.ts";
import { classOf } from "../../object/class-of.ts";
import { argumentError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RClass } from "../../object/module.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { world } from "../../object/world.ts";
import { callProc, sendPublic, sendWith, invoke } from "../../vm/call.ts";
import { toName } from "../../vm/conversion.ts";
import { type Cell, homeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { callerRefinedMethod } from "../../vm/refinements.ts";
import { callerFrame } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { replaceResult } from "../../vm/results.ts";

// The builtins that only pass a call on. The JIT knows each by its label, and inlines what it calls.

export const FORWARDED = [param.rest, param.keywords, param.block] as const;
const kernel = core.module("Kernel");

core.class<RClass>("Class").method("new", FORWARDED, (klass, args, keywords, block) => {
  const object = allocate(klass);
  return replaceResult(sendWith(object, "initialize", args, keywords, block), object);
});

core.class<RProc>("Proc").method(["call", "[]", "===", "yield"], FORWARDED, callProc);

type Sent = [args: Value[], keywords: RHash | undefined, block: RProc | null, cell: Cell];

function sender(call: typeof sendWith): (self: Value, ...rest: Sent) => Outcome {
  function* sendSlowly(self: Value, given: Value, ...[args, keywords, block, cell]: Sent): Task {
    const name = yield* toName(given);
    const refined = yield* callerRefinedMethod(classOf(self), name);
    vm.cell = cell;
    return yield refined ? invoke(refined.body, self, args, keywords, block) : call(self, name, args, keywords, block);
  }

  return (self, args, keywords, block, cell) => {
    const given = args.shift();
    if (given === undefined) throw argumentError("no method name given");
    const name = param.plainName(given);
    if (name === undefined || world.refinedNames.has(name)) return sendSlowly(self, given, args, keywords, block, cell);
    vm.cell = cell;
    return call(self, name, args, keywords, block);
  };
}

core.class("BasicObject").method("__send__", [...FORWARDED, param.cell], sender(sendWith));
kernel.method("send", [...FORWARDED, param.cell], sender(sendWith));
kernel.method("public_send", [...FORWARDED, param.cell], sender(sendPublic));

// Both tiers answer a direct call themselves.
function* isBlockGiven(): Task {
  const frame = yield* callerFrame();
  return frame !== null && homeOf(frame.env).block !== null;
}

kernel.moduleFunction("block_given?", [], isBlockGiven);

kernel.moduleFunction("iterator?", [], function* () {
  yield* warn("iterator? is deprecated; use block_given? instead", "deprecated");
  return yield* isBlockGiven();
});
