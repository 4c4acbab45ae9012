import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { shapes } from "../object/world.ts";
import type { Code } from "../vm/code.ts";
import type { Activation } from "./state.ts";
import { FLOAT, INTEGER, Tag, type Type, laidOut, ofShapes, tagged, typeOfValue } from "./types.ts";

/** A Ruby value at compile time. This plain kind is held, as it is, in the JavaScript variable `js`, which is assigned once. */
export class Val {
  readonly js: string;
  /** What always holds. A State knows what guards have shown since. */
  readonly type: Type;

  constructor(js: string, type: Type) {
    this.js = js;
    this.type = type;
  }
}

export class Constant extends Val {
  readonly value: Value | undefined;

  constructor(js: string, value: Value | undefined) {
    super(js, typeOfValue(value));
    this.value = value;
  }
}

/** A Float whose variable holds the raw number. */
export class Double extends Val {
  constructor(js: string) {
    super(js, FLOAT);
  }
}

/** Where a Double meets something else. While `js` is undefined, the value is the raw number in `double`. */
export class MaybeDouble extends Val {
  readonly double: string;

  constructor(js: string, double: string, type: Type) {
    super(js, type);
    this.double = double;
  }
}

/** A value whose `js` is an expression that nobody has evaluated yet, and that has no effects. */
export abstract class Deferred extends Val {}

/** A Fixnum of up to 32 bits, which `bits` holds as a signed one. V8 would keep it in floating point where paths meet. */
export class Unsigned extends Deferred {
  readonly bits: string;

  constructor(bits: string, type: Type) {
    super(`(${bits} >>> 0)`, type);
    this.bits = bits;
  }
}

/** The text of a Fixnum, on its way into an interpolation. */
export class Digits extends Deferred {
  readonly number: string;

  constructor(js: string, number: string) {
    super(js, laidOut("String"));
    this.number = number;
  }
}

/** A String literal on its way to a builtin that only reads it, and so can be given `shared` in place of a copy. */
export class LentLiteral extends Deferred {
  readonly shared: Val;

  constructor(js: string, shared: Val) {
    super(js, ofShapes([shapes.string]));
    this.shared = shared;
  }
}

/** An interpolation on its way to a builtin that takes a name, and so can be given the Symbol in `shared`. */
export class MadeName extends LentLiteral {}

/** The text of a Symbol, on its way into an interpolation. */
export class SymbolText extends Deferred {
  readonly symbol: string;

  constructor(js: string, symbol: string) {
    super(js, laidOut("String"));
    this.symbol = symbol;
  }
}

/** An Integer that may need a BigInt. A mask that follows takes only the low bits, which spares hash functions their bignums. */
export class WideInteger extends Deferred {
  /** A number with the right low 32 bits, if there is a cheap one. */
  readonly low32: string | null;
  readonly bigint: string;
  /** For sums and products of Fixnums: the value to within rounding, or NaN if any of them is negative. */
  readonly estimate: string | null;

  constructor(js: string, low32: string | null, bigint: string, estimate: string | null = null) {
    super(js, INTEGER);
    this.low32 = low32;
    this.bigint = bigint;
    this.estimate = estimate;
  }
}

/**
 * An object that has not been allocated, and never changes. If the code turns out to need it for real,
 * its `origin` is noted and the next pass allocates it there.
 */
export abstract class Virtual extends Val {
  readonly origin: string;

  constructor(origin: string, type: Type) {
    super("", type);
    this.origin = origin;
  }
}

export class VirtualArray extends Virtual {
  readonly elements: readonly Val[];

  constructor(origin: string, elements: readonly Val[]) {
    super(origin, ofShapes([shapes.array]));
    this.elements = elements;
  }
}

/** Keyword arguments, or the entries of a Hash with Symbol keys. */
export interface Keywords {
  readonly keys: readonly RSymbol[];
  readonly values: readonly Val[];
}

export class VirtualHash extends Virtual implements Keywords {
  readonly keys: readonly RSymbol[];
  readonly values: readonly Val[];

  constructor(origin: string, { keys, values }: Keywords) {
    super(origin, ofShapes([shapes.hash]));
    this.keys = keys;
    this.values = values;
  }
}

/** A block written in code that is part of this compilation. */
export interface BlockLiteral {
  readonly code: Code;
  readonly home: Activation;
  /** The call that it was written in. */
  readonly pc: number;
  /** Whether some `&block` parameter received it. */
  escaped: boolean;
}

export class VirtualBlock extends Virtual {
  readonly literal: BlockLiteral;

  constructor(origin: string, literal: BlockLiteral) {
    super(origin, ofShapes([shapes.proc]));
    this.literal = literal;
  }
}

/** A real Closure whose code is known, and whose home is too if it was written here. */
export class KnownBlock extends Val {
  readonly code: Code;
  readonly literal: BlockLiteral | null;

  constructor(js: string, code: Code, literal: BlockLiteral | null) {
    super(js, laidOut("Proc"));
    this.code = code;
    this.literal = literal;
  }
}

/** A `break` from `block` to `target`, or a `return` from `target`, while an `ensure` holds it. */
export class PendingJump extends Virtual {
  readonly target: Activation;
  readonly block: Code | null;
  readonly value: Val;

  constructor(origin: string, target: Activation, block: Code | null, value: Val) {
    super(origin, tagged(Tag.Object));
    this.target = target;
    this.block = block;
    this.value = value;
  }
}

export function literalOf(value: Val | null): BlockLiteral | null {
  return value instanceof VirtualBlock || value instanceof KnownBlock ? value.literal : null;
}

export function symbolOf(value: Val): RSymbol | null {
  return value instanceof Constant && value.value instanceof RSymbol ? value.value : null;
}

/** Alternating keys and values as entries, or null unless every key is a literal Symbol. */
export function symbolEntries(pairs: readonly Val[]): Keywords | null {
  const keys = pairs.filter((_, index) => index % 2 === 0).map(symbolOf);
  return keys.every((key) => key !== null) ? { keys, values: pairs.filter((_, index) => index % 2 === 1) } : null;
}
