import { RFloat } from "../../object/float.ts";
import { identityCode } from "../../object/hash-code.ts";
import { asciiString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { type Rounding, defineRound } from "../numeric/rounding.ts";
import "./arithmetic.ts";
import { floatToInteger, floatToString, nextFloat, roundToDecimals, roundToInteger } from "./functions.ts";

const float = core.class<RFloat>("Float", { allocate: null });
float.undefineSingleton("new");

const FLOAT_CONSTANTS = {
  INFINITY: Infinity,
  NAN: NaN,
  EPSILON: Number.EPSILON,
  MAX: Number.MAX_VALUE,
  MIN: 2.2250738585072014e-308,
};
const INTEGER_CONSTANTS = {
  DIG: 15,
  MANT_DIG: 53,
  RADIX: 2,
  MAX_EXP: 1024,
  MIN_EXP: -1021,
  MAX_10_EXP: 308,
  MIN_10_EXP: -307,
};
for (const [name, value] of Object.entries(FLOAT_CONSTANTS)) float.constant(name, () => new RFloat(value));
for (const [name, value] of Object.entries(INTEGER_CONSTANTS)) float.constant(name, () => value);

float.method(["to_s", "inspect"], [], (self) => asciiString(floatToString(self.value)));
float.method("to_f", [], (self) => self);
float.method("hash", [], identityCode);
float.method(["to_i", "to_int"], [], (self) => floatToInteger(self.value));

float.method("zero?", [], (self) => self.value === 0);
float.method("positive?", [], (self) => self.value > 0);
float.method("negative?", [], (self) => self.value < 0);
float.method("nan?", [], (self) => Number.isNaN(self.value));
float.method("finite?", [], (self) => Number.isFinite(self.value));
float.method("infinite?", [], (self) => (Math.abs(self.value) === Infinity ? Math.sign(self.value) : null));
float.method("next_float", [], (self) => new RFloat(nextFloat(self.value, 1)));
float.method("prev_float", [], (self) => new RFloat(nextFloat(self.value, -1)));

float.method(["arg", "angle", "phase"], [], (self) => {
  if (Number.isNaN(self.value)) return self;
  return self.value < 0 || Object.is(self.value, -0) ? new RFloat(Math.PI) : 0;
});

defineRound(float, param.int, ({ value }: RFloat, digits: number = 0, rounding: Rounding): Value =>
  digits > 0 ? new RFloat(roundToDecimals(value, digits, rounding)) : roundToInteger(value, digits, rounding),
);
