import { type CallData, CallFlag } from "../bytecode/instruction.ts";
import { shapeOf } from "../object/class-of.ts";
import { RFloat } from "../object/float.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import { type Lookup, lookup } from "../object/method-lookup.ts";
import type { RClass } from "../object/module.ts";
import type { Shape } from "../object/shape.ts";
import { MAX_DIRECT_ARGUMENTS } from "../object/signature.ts";
import { type RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes, world } from "../object/world.ts";
import type { Code } from "./code.ts";
import { builtinIntegerMethods } from "./library.ts";
import { type CodePosition, refinedMethod, refinementsAt } from "./refinements.ts";
import { MAX_SHAPES } from "./variable-site.ts";

/** The sorts of value that the JIT tells apart, as bits. */
export const enum Kind {
  /** 0 to 2**31 - 1 */
  Small = 1,
  /** -2**31 to -1 */
  Negative = 2,
  /** 2**31 to 2**32 - 1 */
  Unsigned = 4,
  /** Any other safe integer. */
  Wide = 8,
  Bignum = 16,
  Float = 32,
  Other = 64,
  Fixnum = 15,
  Integer = 31,
}

export function kindOf(value: Value): Kind {
  if (typeof value !== "number") {
    return typeof value === "bigint" ? Kind.Bignum : value instanceof RFloat ? Kind.Float : Kind.Other;
  }
  if ((value | 0) === value) return value < 0 ? Kind.Negative : Kind.Small;
  return value >>> 0 === value ? Kind.Unsigned : Kind.Wide;
}

/** What a call does for one shape of receiver. `method` is null if it must take the slow path. */
export interface Target {
  readonly shape: Shape;
  readonly lookup: Lookup;
  readonly method: MethodEntry | null;
}

/** A prime, since the shapes of similar classes have ids a fixed step apart. */
const TABLE_SIZE = 61;

/** One call in the program, with a cache that is also the JIT's profile. */
export class CallSite {
  readonly name: string;
  readonly argc: number;
  readonly flags: number;
  readonly keywords: readonly RSymbol[];
  /** Null for a call that no source made. */
  readonly position: CodePosition | null;
  /** This call's bit in `directCounts`, or zero if it has a splat or keywords. */
  readonly countBit: number;
  /** The receivers seen. */
  readonly targets: Target[] = [];
  /** The Kinds seen as receiver, as last argument and as result. */
  receiverKinds: number = 0;
  argumentKinds: number = 0;
  resultKinds: number = 0;
  /** The one block that `yield` or `Proc#call` ran here, false after a second, and null before any. */
  blockSeen: Code | false | null = null;
  private last: Target | null = null;
  /** The cache of a site that has seen too many shapes to list, by shape id. */
  private table: (Target | null)[] | null = null;
  readonly inPrelude: boolean;

  constructor(call: CallData, position: CodePosition | null) {
    this.name = call.name;
    this.argc = call.argc;
    this.flags = call.flags;
    this.keywords = call.keywords.map(symbol);
    this.position = position;
    this.inPrelude = position?.code.sequence.builtin ?? false;
    const plain = (call.flags & (CallFlag.ARGS_SPLAT | CallFlag.KW_SPLAT)) === 0 && call.keywords.length === 0;
    this.countBit = plain && call.argc <= MAX_DIRECT_ARGUMENTS ? 1 << call.argc : 0;
  }

  /** The method, if it can be called with no further check. */
  resolve(receiver: Value): MethodEntry | null {
    const shape = shapeOf(receiver);
    const known = this.table === null ? this.last : this.table[shape.id % TABLE_SIZE];
    return known !== null && known.shape === shape && known.lookup.valid ? known.method : this.learn(shape).method;
  }

  /** The same search without the cache. */
  targetFor(shape: Shape): Target {
    const found = lookup(shape.klass, this.name);
    const method = this.methodIn(shape.klass) ?? found.method;
    const visible = method?.visibility === "public" || (this.flags & CallFlag.FCALL) !== 0;
    return { shape, lookup: found, method: visible ? method : null };
  }

  /** The method that this call finds in place of the class's own, whatever its visibility. */
  methodIn(klass: RClass): MethodEntry | null | undefined {
    // Like C, the prelude counts with the builtin operators even if a program has redefined them.
    if (this.inPrelude) return klass === classes.Integer ? builtinIntegerMethods().get(this.name) : null;
    if (this.position === null || !world.refinedNames.has(this.name)) return null;
    return refinedMethod(refinementsAt(this.position), klass.ancestors, this.name);
  }

  sawBlock(code: Code | false): void {
    if (this.blockSeen !== code) this.blockSeen = this.blockSeen === null ? code : false;
  }

  private learn(shape: Shape): Target {
    const targets = this.targets;
    if (targets.length > MAX_SHAPES) {
      this.table ??= Array.from({ length: TABLE_SIZE }, () => null);
      return (this.table[shape.id % TABLE_SIZE] = this.targetFor(shape));
    }
    let index = 0;
    while (index < targets.length && targets[index].shape !== shape) index++;
    if (index < targets.length && targets[index].lookup.valid) return (this.last = targets[index]);
    return (this.last = targets[index] = this.targetFor(shape));
  }
}
