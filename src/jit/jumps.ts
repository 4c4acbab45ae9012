import { jumpOutOf } from "../vm/jumps.ts";
import { findHandler } from "../vm/ruby-frame.ts";
import { jump } from "../vm/unwind.ts";
import { returnFrom, unwindTo } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { evaluated, isRunning } from "./locals.ts";
import type { Activation } from "./state.ts";
import { PendingJump, Virtual, VirtualBlock, literalOf } from "./values.ts";
import { walk } from "./walker.ts";

/** A `break` or `return` whose target is inlined here is a plain jump, through a copy of each `ensure` on the way. */
export function compileThrow(b: Builder, kind: "break" | "return" | "rethrow"): void {
  const [operand] = b.peek(1);
  if (operand instanceof PendingJump) return continueJump(b, operand);
  if (kind === "rethrow") {
    b.emit(`${b.ref(jump)}(${b.box(b.pop())});`);
    return b.leave("unwind");
  }
  const value = evaluated(b, operand);
  let target = b.activation;
  for (let literal = literalOf(target.closure); literal !== null && isRunning(b, literal.home);) {
    const { home, pc, code } = literal;
    if (kind === "break") {
      const inCall = b.state!.frames[home.level].pc === pc && home.call !== null;
      return inCall ? continueJump(b, new PendingJump(b.position, home, code, value)) : b.leave("rare");
    }
    target = home;
    literal = literalOf(home.closure);
  }
  b.when(endsThere(target), () => continueJump(b, new PendingJump(b.position, target, null, value)));
  if (b.state === null) return;
  const closure = target.closure;
  if (closure === null || closure instanceof Virtual) return b.leave("rare");
  b.emit(`${b.ref(jumpOutOf)}(${closure.js}, ${kind === "break"}, ${b.box(value)}, d);`);
  b.drop(1);
  b.leave("unwind");
}

/** Whether a `return` that has come this far stops at this activation. */
function endsThere({ code, closure }: Activation): string {
  if (closure === null) return String(code.sequence.kind === "method");
  return literalOf(closure) === null ? `${closure.js}.isLambda` : "false";
}

function continueJump(b: Builder, pending: PendingJump): void {
  const { target, block, value, origin } = pending;
  const frames = b.state!.frames;
  for (let level = frames.length - 1; level >= target.level + Number(block !== null); level--) {
    const frame = frames[level];
    const handler = findHandler(frame.activation.code.sequence, frame.pc, false);
    if (handler === undefined) continue;
    // The jump could not stay virtual, so the interpreter has to make it. This is still the `throw` that starts it.
    if (b.hints.allocated.has(origin)) return b.leave("rare");
    if (value instanceof VirtualBlock) b.box(value);
    frames.length = level + 1;
    frame.slots.length = frame.base + handler.depth;
    b.push(pending);
    return walk(b, handler.target, () => {});
  }
  if (block === null) returnFrom(b, target, value);
  else unwindTo(b, target.level, value, target.call!);
}
