import { argumentError, withInspected } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { add, divide, modulo, multiply } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Integer, Value } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { tryString } from "../../vm/conversion.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

/** `up`, `even` and `down` round to the nearest, and say where a half goes. */
export type Rounding = "floor" | "ceil" | "truncate" | "up" | "even" | "down";

/** `divisor` is positive. */
export function roundedQuotient(dividend: Integer, divisor: Integer, rounding: Rounding): Integer {
  const below = divide(dividend, divisor);
  if (rounding === "floor") return below;
  const remainder = modulo(dividend, divisor);
  if (remainder === 0) return below;
  let rises = rounding === "ceil" || (rounding === "truncate" && dividend < 0);
  if (rounding !== "ceil" && rounding !== "truncate") {
    const twice = multiply(remainder, 2);
    if (twice !== divisor) rises = twice > divisor;
    else rises = rounding === "even" ? modulo(below, 2) === 1 : dividend > 0 === (rounding === "up");
  }
  return rises ? add(below, 1) : below;
}

/** Reads the `half:` option. */
function* halfOption(options: RHash): Task<Rounding> {
  const [half = null] = takeKeywords(options, ["half"]);
  if (half === null) return "up";
  const name = half instanceof RSymbol ? half.name : (yield* tryString(half))?.text;
  if (name === undefined) throw withInspected(argumentError("invalid rounding mode: "), half);
  const mode = name.toLowerCase();
  if (mode === "up" || mode === "even" || mode === "down") return mode;
  throw argumentError(`invalid rounding mode: ${name}`);
}

/** Declares `round`, `floor`, `ceil` and `truncate`. */
export function defineRound<Self, Digits>(
  target: ModuleDeclaration<Self>,
  digits: param.Parameter<Digits>,
  round: (self: Self, digits: Digits | undefined, rounding: Rounding) => Value,
): void {
  function* roundWithOptions(self: Self, given: Digits | undefined, options: RHash): Task {
    return round(self, given, yield* halfOption(options));
  }
  target.method("round", [param.optional(digits), param.keywords], (self, given, options) =>
    options === undefined ? round(self, given, "up") : roundWithOptions(self, given, options),
  );
  for (const name of ["floor", "ceil", "truncate"] as const) {
    target.method(name, [param.optional(digits)], (self, given) => round(self, given, name));
  }
}
