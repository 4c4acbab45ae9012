import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { packCopy } from "../../ractor/transfer/pack.ts";
import { isShareable, isolationError, makeShareable, shareableCopy } from "../../ractor/transfer/shareable.ts";
import { unpack } from "../../ractor/transfer/unpack.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";

const ractor = core.class("Ractor");

function* makeShareableCopy(value: Value): Task {
  return isShareable(value) ? value : yield* makeShareable(unpack(yield* packCopy(value)));
}

ractor.singletonMethod("shareable?", [param.value], (_class, value) => isShareable(value));

ractor.singletonMethod("make_shareable", [param.value, param.keywords], (_class, value, options) => {
  const [copy = false] = takeKeywords(options, ["copy"]);
  return isTruthy(copy) ? makeShareableCopy(value) : makeShareable(value);
});

for (const [name, isLambda] of [
  ["shareable_proc", false],
  ["shareable_lambda", true],
] as const) {
  ractor.singletonMethod(name, [param.keywords, param.block], (_class, options, block) => {
    const [self = null] = takeKeywords(options, ["self"]);
    if (block === null) throw argumentError("tried to create Proc object without a block");
    return block instanceof Closure ? shareableCopy(block, self, isLambda || block.isLambda) : makeShareable(block);
  });
}

primitives.method("core#make_shareable", [param.value], (_core, value) => makeShareable(value));
primitives.method("core#make_shareable_copy", [param.value], (_core, value) => makeShareableCopy(value));

primitives.method("core#ensure_shareable", [param.value, param.string], (_core, value, constant) => {
  if (isShareable(value)) return value;
  throw isolationError(`cannot assign unshareable object to ${constant.text}`);
});
