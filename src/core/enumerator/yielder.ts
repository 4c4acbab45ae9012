import { RBasic } from "../../object/basic.ts";
import { argumentError, localJumpError } from "../../object/errors.ts";
import { callProc, yieldValue } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { type RProc, escape } from "../../vm/proc.ts";
import { replaceResult } from "../../vm/results.ts";

// Not in the prelude, because `next` stops inside these, and a builtin's frame is the cheapest to save and resume.

class RYielder extends RBasic {
  block: RProc | null = null;
}

const yielder = core.class<RYielder>("Enumerator::Yielder", { allocate: (shape) => new RYielder(shape) });

function blockOf({ block }: RYielder): RProc {
  if (block === null) throw argumentError("uninitialized yielder");
  return block;
}

yielder.method("initialize", [param.block], (self, block) => {
  if (block === null) throw localJumpError("no block given");
  self.block = escape(block);
  return self;
});

yielder.method("yield", [param.rest, param.keywords], (self, values, keywords) =>
  callProc(blockOf(self), values, keywords),
);
yielder.method("<<", [param.value], (self, value) => replaceResult(yieldValue(blockOf(self), value), self));
