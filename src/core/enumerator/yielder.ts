import { RBasic } from "../../object/basic.ts";
import { argumentError, localJumpError } from "../../object/errors.ts";
import { callProc } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { type RProc, escape } from "../../vm/proc.ts";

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
primitives.method("yielder_block", [param.value], (_core, self) => blockOf(self as RYielder));
