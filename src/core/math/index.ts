import { RArray } from "../../object/array.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import type { Integer } from "../../object/value.ts";
import { toDouble } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { comparandOf } from "../float/arithmetic.ts";
import { binaryExponent } from "../float/functions.ts";
import { bitLength } from "../integer/functions.ts";
import { scaleByPowerOfTwo } from "../numeric/parse.ts";
import { exp, hypot, log, log2 } from "./exponential.ts";
import { acos, asin, atan, atan2, cos, sin, tan } from "./trigonometry.ts";
import { erf, erfc, gamma, logGamma } from "./special.ts";

const math = core.module("Math");
core.class("Math::DomainError", { superclass: "StandardError" });

math.constant("PI", () => new RFloat(Math.PI));
math.constant("E", () => new RFloat(Math.E));

function domainError(name: string): RException {
  return rubyError("Math::DomainError", `Numerical argument is out of domain - ${name}`);
}

function define(name: string, compute: (x: number) => number, min: number = -Infinity, max: number = Infinity): void {
  math.moduleFunction(
    name,
    [param.double],
    (_, x) => {
      if (x < min || x > max) throw domainError(name);
      return new RFloat(compute(x));
    },
    { formula: compute },
  );
}

for (const name of ["sinh", "cosh", "tanh", "asinh", "expm1"] as const) {
  define(name, Math[name]);
}
for (const [name, compute] of Object.entries({ sin, cos, tan, atan, exp, erf, erfc })) define(name, compute);
for (const [name, compute] of Object.entries({ asin, acos, atanh: Math.atanh })) define(name, compute, -1, 1);
define("cbrt", Math.cbrt);
define("acosh", Math.acosh, 1);
define("log1p", Math.log1p, -1);

math.moduleFunction("sqrt", [param.double], (_, x) => {
  if (x < 0) throw domainError("sqrt");
  return new RFloat(Math.sqrt(x) + 0);
});

math.moduleFunction("atan2", [param.double, param.double], (_, y, x) => new RFloat(atan2(y, x)), { formula: atan2 });
math.moduleFunction("hypot", [param.double, param.double], (_, x, y) => new RFloat(hypot(x, y)), { formula: hypot });
math.moduleFunction("ldexp", [param.double, param.int], (_, x, exponent) => new RFloat(scaleByPowerOfTwo(x, exponent)));

math.moduleFunction("frexp", [param.double], (_, x) => {
  const exponent = x === 0 || !Number.isFinite(x) ? 0 : binaryExponent(x);
  return new RArray([new RFloat(scaleByPowerOfTwo(x, -exponent)), exponent]);
});

/** Keeps a large Integer whole, since it has a logarithm even when it is beyond any Float. */
const logarithmand = param.converted<Integer>(comparandOf, toDouble);

function logarithm(name: string, compute: (x: number) => number, x: Integer): number {
  if (x < 0) throw domainError(name);
  if (typeof x === "number" || bitLength(x) < 1023) return compute(Number(x));
  const excess = bitLength(x) - 53;
  return compute(Number(x >> BigInt(excess))) + excess * compute(2);
}

math.moduleFunction(
  "log",
  [logarithmand, param.optional(logarithmand)],
  (_, x, base) => {
    if (base !== undefined) return new RFloat(logarithm("log", log2, x) / logarithm("log", log2, base));
    return new RFloat(logarithm("log", log, x));
  },
  { formula: log },
);
for (const [name, formula] of Object.entries({ log2, log10: Math.log10 })) {
  math.moduleFunction(name, [logarithmand], (_, x) => new RFloat(logarithm(name, formula, x)), { formula });
}

math.moduleFunction("gamma", [param.double], (_, x) => {
  if (x < 0 && x === Math.floor(x)) throw domainError("gamma");
  return new RFloat(x === 0 || Number.isNaN(x) ? 1 / x : gamma(x));
});

math.moduleFunction("lgamma", [param.double], (_, x) => {
  if (x === -Infinity) throw domainError("lgamma");
  const [value, sign] = logGamma(x);
  return new RArray([new RFloat(value), sign]);
});
