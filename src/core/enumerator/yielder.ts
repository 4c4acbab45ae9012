import { RBasic } from "../../object/basic.ts";
import { argumentError, localJumpError } from "../../object/errors.ts";
import type { Result } from "../../object/result.ts";
import { callProc, yieldValue } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { type RProc, escape } from "../../vm/proc.ts";
import { raise } from "../../vm/unwind.ts";

class RYielder extends RBasic {
  block: RProc | null = null;
}

const yielder = core.class<RYielder>("Enumerator::Yielder", { allocate: (shape) => new RYielder(shape) });

function blockOf({ block }: RYielder): Result {
  return block ?? raise(argumentError("uninitialized yielder"));
}

yielder.method("initialize", [param.block], (self, block) => {
  if (block === null) throw localJumpError("no block given");
  self.block = escape(block);
  return self;
});

yielder.method(
  "yield",
  [param.optionalValue, param.rest, param.keywords],
  (self, first, rest, keywords) => {
    if (self.block === null) return blockOf(self);
    if (first === undefined) return callProc(self.block, [], keywords);
    return rest.length === 0 && keywords === undefined
      ? yieldValue(self.block, first)
      : callProc(self.block, [first, ...rest], keywords);
  },
  DIRECT,
);
primitives.method("yielder_block", [param.value], (_core, self) => blockOf(self as RYielder), DIRECT);
