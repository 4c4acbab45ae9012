import { type CallData, CallFlag } from "../bytecode/instruction.ts";
import { shapeOf } from "../object/class-of.ts";
import { RFloat } from "../object/float.ts";
import type { RHash } from "../object/hash.ts";
import type { MethodBody, MethodEntry } from "../object/method-entry.ts";
import { type Lookup, lookup } from "../object/method-lookup.ts";
import type { RClass } from "../object/module.ts";
import type { Shape } from "../object/shape.ts";
import { MAX_DIRECT_ARGUMENTS } from "../object/signature.ts";
import { RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes, world } from "../object/world.ts";
import { builtinIntegerMethods } from "./library.ts";
import { type CodePosition, refinedMethod, refinementsAt } from "./refinements.ts";
import { MAX_SHAPES, type ShapeTable, binOf, newShapeTable } from "./shape-cache.ts";
import type { BlockKey } from "./symbol-proc.ts";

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
  /** The method's body, if it takes the call's arguments as they are. */
  readonly direct: MethodBody | null;
  readonly usesCell: boolean;
}

/** How many of the names given to `send` at one place have a cache of their own. */
const MAX_SENT_NAMES = 64;

/** Whether these are the Hash's keys, at its first positions. */
export function hasExactly(hash: RHash, keys: readonly RSymbol[]): boolean {
  if (hash.size !== keys.length) return false;
  for (let at = 0; at < keys.length; at++) if (hash.keyAt(at) !== keys[at]) return false;
  return true;
}

const NO_KEYWORDS: readonly RSymbol[] = [];
const PROC_CALLS: readonly string[] = ["call", "[]", "yield", "==="];

export function sendFlagsOf(name: string): number {
  return name === "send" || name === "__send__" ? CallFlag.FCALL : name === "public_send" ? 0 : -1;
}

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
  /** Whether code has been compiled for results that all fitted 32 bits. */
  wasNarrow: boolean = false;
  /** The one block that `yield` or `Proc#call` ran here, false after a second, and null before any. */
  blockSeen: BlockKey | false | null = null;
  /** The keys of every Hash that `**` has passed here, false if they vary, and null before any. */
  keysSeen: readonly RSymbol[] | false | null = null;
  /** The lengths of the Arrays that `*` has passed here, as bits. */
  lengthsSeen: number = 0;
  private last: Target | null = null;
  private table: ShapeTable<Target> | null = null;
  /** For a call of `send`, the call that each name has made of it. */
  sent: Map<RSymbol, CallSite> | null = null;
  /** The flags of those calls, or -1 if this is not a call of `send` or its kin. */
  readonly sendFlags: number;
  /** Whether its name is one by which a Proc is called, or that of `send`. */
  readonly mayForward: boolean;
  readonly inPrelude: boolean;

  constructor(call: CallData, position: CodePosition | null) {
    this.name = call.name;
    this.argc = call.argc;
    this.flags = call.flags;
    this.keywords = call.keywords.length === 0 ? NO_KEYWORDS : call.keywords.map(symbol);
    this.position = position;
    this.inPrelude = position?.code.sequence.builtin ?? false;
    const plain = (call.flags & (CallFlag.ARGS_SPLAT | CallFlag.KW_SPLAT)) === 0 && call.keywords.length === 0;
    this.countBit = plain && call.argc <= MAX_DIRECT_ARGUMENTS ? 1 << call.argc : 0;
    this.sendFlags = call.argc > 0 ? sendFlagsOf(call.name) : -1;
    this.mayForward = this.sendFlags >= 0 || PROC_CALLS.includes(call.name);
  }

  /** The method, if it can be called with no further check. */
  resolve(receiver: Value): MethodEntry | null {
    return this.targetOf(shapeOf(receiver)).method;
  }

  targetOf(shape: Shape): Target {
    const known = this.table === null ? this.last : this.table[binOf(shape)];
    return known !== null && known.shape === shape && known.lookup.valid ? known : this.learn(shape);
  }

  /** The call that this `send` makes of `name`, without its first argument. Null after too many names. */
  sending(name: RSymbol): CallSite | null {
    const known = (this.sent ??= new Map()).get(name);
    if (known !== undefined || this.sent.size >= MAX_SENT_NAMES) return known ?? null;
    const site = new CallSite(
      { name: name.name, argc: this.argc - 1, flags: this.sendFlags, keywords: [] },
      this.position,
    );
    this.sent.set(name, site);
    return site;
  }

  /** The same search without the cache. */
  targetFor(shape: Shape): Target {
    const found = lookup(shape.klass, this.name);
    const method = this.methodIn(shape.klass) ?? found.method;
    const visible = method?.visibility === "public" || (this.flags & CallFlag.FCALL) !== 0;
    return this.target(shape, found, visible ? method : null);
  }

  target(shape: Shape, found: Lookup, method: MethodEntry | null): Target {
    const fits = method !== null && (method.body.signature.directCounts & this.countBit) !== 0;
    return {
      shape,
      lookup: found,
      method,
      direct: fits ? method.body : null,
      usesCell: method?.body.usesCell ?? false,
    };
  }

  /** The method that this call finds in place of the class's own, whatever its visibility. */
  methodIn(klass: RClass): MethodEntry | null | undefined {
    // Like C, the prelude counts with the builtin operators even if a program has redefined them.
    if (this.inPrelude) return klass === classes.Integer ? builtinIntegerMethods().get(this.name) : null;
    if (this.position === null || !world.refinedNames.has(this.name)) return null;
    return refinedMethod(refinementsAt(this.position), klass.ancestors, this.name);
  }

  sawBlock(key: BlockKey | null): void {
    if (this.blockSeen !== key || key === null) this.blockSeen = (this.blockSeen === null && key) || false;
  }

  sawKeywords(hash: RHash): void {
    if (this.keysSeen === null) {
      const keys = hash.keys();
      this.keysSeen = keys.every((key) => key instanceof RSymbol) && keys;
    } else if (this.keysSeen && !hasExactly(hash, this.keysSeen)) {
      this.keysSeen = false;
    }
  }

  private learn(shape: Shape): Target {
    const targets = this.targets;
    if (targets.length > MAX_SHAPES) {
      return ((this.table ??= newShapeTable())[binOf(shape)] = this.targetFor(shape));
    }
    let index = 0;
    while (index < targets.length && targets[index].shape !== shape) index++;
    if (index < targets.length && targets[index].lookup.valid) return (this.last = targets[index]);
    return (this.last = targets[index] = this.targetFor(shape));
  }
}
