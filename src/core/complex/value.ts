import type { Value } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import { type Pair, isPair, newPair, pairShape } from "../numeric/pair.ts";

/** `s0` is the real part, and `s1` the imaginary. */
export type Complex = Pair<"Complex", Value>;

export const complex = core.class<Complex>("Complex", { superclass: "Numeric", allocate: null });

const shape = pairShape("Complex", "%real", "%imaginary");

export function newComplex(real: Value, imaginary: Value): Complex {
  return newPair(shape(), real, imaginary);
}

export function isComplex(value: Value): value is Complex {
  return isPair(value, shape());
}
