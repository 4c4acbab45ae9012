import { serialOf } from "../../jit/serial.ts";
import { Code } from "../../vm/code.ts";
import { Frame, type Place } from "../../vm/frame.ts";
import { Op } from "../../vm/op.ts";
import { ensure } from "../format/tables.ts";

/** Between a beat and its sample no compiled function returns, but a few may be called. */
const MAX_SEARCH = 64;

class MarkedFrame extends Frame {
  private readonly op: Op;

  constructor(op: Op, caller: Frame | null) {
    super();
    this.op = op;
    this.caller = caller;
  }

  override get place(): Op {
    return this.op;
  }
}

function outermostCodeOf(place: Place | null): Code | null {
  if (place === null || place instanceof Code) return place;
  return place instanceof Op ? place.owner : "levels" in place ? place.levels[0].code : null;
}

/** A body this short, with no calls, cannot have spent the time that passed before it returned. */
function isTrivial({ sequence: { instructions } }: Code): boolean {
  return instructions.length <= 8 && !instructions.some(({ op }) => op === "send" || op.startsWith("invoke"));
}

/** A compiled body that had spent the time would have left its mark. */
function withoutReturningBody(top: Frame | null): Frame | null {
  while (top !== null && top.place === null) top = top.caller;
  const body = top?.place;
  return body instanceof Code && (body.entry !== body.interpret || isTrivial(body)) ? top!.caller : top;
}

/** The places that compiled code announces as it runs. Each is the instructions of inlined calls, outermost first. */
export class Marks {
  private readonly places: (readonly Op[])[] = [[]];
  private readonly numbers: Map<string, number> = new Map();

  numberOf(ops: readonly Op[]): number {
    return ensure(this.numbers, ops.map(serialOf).join(), () => this.places.push(ops) - 1);
  }

  /** The stack as it was at `mark`, given how it is a moment later. */
  rewind(top: Frame | null, mark: number): Frame | null {
    if (mark === 0) return withoutReturningBody(top);
    const ops = this.places[mark];
    for (let frame = top, count = 0; frame !== null && count < MAX_SEARCH; frame = frame.caller, count++) {
      if (outermostCodeOf(frame.place) !== ops[0].owner) continue;
      return ops.reduce((caller, op) => new MarkedFrame(op, caller), frame.caller);
    }
    return withoutReturningBody(top);
  }
}
