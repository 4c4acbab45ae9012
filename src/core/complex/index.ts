import { RArray } from "../../object/array.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import type { Result } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { numeralBytes } from "../numeric/kernel.ts";
import { type ComplexParts, parseComplex } from "./parse.ts";
import { complex, newComplex } from "./value.ts";

complex.undefineSingleton("new", "allocate");
complex.undefine("%", "div", "divmod", "floor", "ceil", "modulo", "remainder", "round", "step", "truncate", "i");
complex.undefine("positive?", "negative?", "<", "<=", ">", ">=", "between?", "clamp");
complex.constant("I", () => newComplex(0, 1));

complex.method("real", [], (self) => self.s0);
complex.method(["imaginary", "imag"], [], (self) => self.s1);
complex.method(["rectangular", "rect"], [], (self) => new RArray([self.s0, self.s1]));

primitives.method("complex", [param.value, param.value], (_, real, imaginary) => newComplex(real, imaginary));
primitives.method("core#imaginary", [param.value], (_, imaginary) => newComplex(0, imaginary));

function assemble({ first, second, polar }: ComplexParts): Result {
  return polar ? send(classNamed("Complex"), "polar", first, second) : newComplex(first, second);
}

core.class<RString>("String").method("to_c", [], (self) => assemble(parseComplex(numeralBytes(self))));

primitives.method("parse_complex", [param.string, param.value], (_, string, raising) => {
  const parts = parseComplex(numeralBytes(string));
  if (parts.whole) return assemble(parts);
  if (raising === false) return null;
  if (string.bytes.includes("\0")) throw argumentError("string contains null byte");
  throw withInspected(argumentError("invalid value for convert(): "), string);
});
