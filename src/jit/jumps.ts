import { findHandler } from "../vm/ruby-frame.ts";
import { jump } from "../vm/unwind.ts";
import { returnFrom, unwindTo } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { isRunning } from "./locals.ts";
import type { Activation } from "./state.ts";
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
      return inCall && !hasEnsure(b, home.level + 1) ? unwindTo(b, home.level, value, home.call!) : b.leave("rare");
    }
    target = home;
    literal = literalOf(home.closure);
  }
  if (!hasEnsure(b, target.level)) b.when(endsThere(target), () => returnFrom(b, target, value));
  if (b.state !== null) b.leave("rare");
}

/** Whether a `return` that has come this far stops at this activation. */
function endsThere({ code, closure }: Activation): string {
  if (closure === null) return String(code.sequence.kind === "method");
  return literalOf(closure) === null ? `${closure.js}.isLambda` : "false";
}

function hasEnsure(b: Builder, level: number): boolean {
  const frames = b.state!.frames.slice(level);
  return frames.some(({ activation, pc }) => findHandler(activation.code.sequence, pc, false) !== undefined);
}
