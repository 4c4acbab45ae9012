import { findHandler } from "../vm/ruby-frame.ts";
import { jump } from "../vm/unwind.ts";
import { returnFrom, unwindTo } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { isRunning } from "./locals.ts";
import type { Activation, FrameState } from "./state.ts";
import { literalOf } from "./values.ts";

/** A `break` or `return` whose target is inlined here is a plain jump. The interpreter does the others. */
export function compileThrow(b: Builder, kind: "break" | "return" | "rethrow"): void {
  if (kind === "rethrow") {
    b.emit(`${b.ref(jump)}(${b.box(b.pop())});`);
    return b.leave("unwind");
  }
  const [value] = b.peek(1);
  let target = b.activation;
  for (let literal = literalOf(target.closure); literal !== null && isRunning(b, literal.home);) {
    const { home, pc } = literal;
    if (kind === "break") {
      const inCall = b.state!.frames[home.level].pc === pc && home.call !== null;
      if (!inCall || hasEnsure(b, home.level + 1)) return b.leave("rare");
      endTableWalks(b, home.level + 1);
      return unwindTo(b, home.level, value, home.call!);
    }
    target = home;
    literal = literalOf(home.closure);
  }
  if (!hasEnsure(b, target.level)) {
    b.when(endsThere(target), () => {
      endTableWalks(b, target.level);
      returnFrom(b, target, value);
    });
  }
  if (b.state !== null) b.leave("rare");
}

/** Whether a `return` that has come this far stops at this activation. */
function endsThere({ code, closure }: Activation): string {
  if (closure === null) return String(code.sequence.kind === "method");
  return literalOf(closure) === null ? `${closure.js}.isLambda` : "false";
}

function framesWithEnsure(b: Builder, level: number): FrameState[] {
  const frames = b.state!.frames.slice(level);
  return frames.filter(({ activation, pc }) => findHandler(activation.code.sequence, pc, false) !== undefined);
}

/** Every loop over a Hash or Set runs in this prelude method, whose `ensure` only ends the iteration of its argument. */
function isTableWalk({ activation: { code, env } }: FrameState): boolean {
  return code.sequence.builtin && code.sequence.name === "__each_position" && env === null;
}

function hasEnsure(b: Builder, level: number): boolean {
  return !framesWithEnsure(b, level).every(isTableWalk);
}

function endTableWalks(b: Builder, level: number): void {
  for (const { slots } of framesWithEnsure(b, level)) b.emit(`${b.box(slots[0])}.endIteration();`);
}
