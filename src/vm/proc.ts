import { inheritFlatly } from "../object/flat.ts";
import { RBasic } from "../object/basic.ts";
import type { RHash } from "../object/hash.ts";
import { type Outcome, type Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { shapes } from "../object/world.ts";
import type { Code, MethodContext } from "./code.ts";
import type { Cell, Env } from "./env.ts";
import type { Scope } from "./scope.ts";

/** A block. It is its own Proc, so passing it to `&block` allocates nothing. */
export abstract class RProc extends RBasic {
  readonly isLambda: boolean;
  /** Bit `n` is set if this is a Closure whose `code.entry` takes `n` arguments as they are. */
  readonly directCounts: number;
  /**
   * Whether it may outlive the call that it was written in, or run in another fiber. Until then a `break` or
   * `return` from it needs no search for its frame. A builtin that keeps a block calls `escape`.
   */
  escaped: boolean = false;

  constructor(shape: Shape, isLambda: boolean, directCounts: number) {
    super(shape);
    this.isLambda = isLambda;
    this.directCounts = directCounts;
  }
}

export function escape<T extends RProc | null>(block: T): T {
  if (block !== null) block.escaped = true;
  return block;
}

/** What a copy of a closure sees differently from the place where it was written. */
export interface ClosureContext {
  /** From `class_eval` or `instance_eval`. */
  readonly scope?: Scope;
  /** From `define_method`. */
  readonly method?: MethodContext;
  /** The root block of a thread or fiber has its own `$~`. */
  readonly cell?: Cell;
  /** A Ractor's block or a shareable Proc, which shows the variables around it to no `eval` or binding. */
  readonly isIsolated?: boolean;
  /** The Proc that `Ractor.shareable_proc` made with this context. Its copies are not shareable. */
  shareable?: Closure;
}

/** V8 leaves its optimized code for an object spread that adds a property. */
export function extendContext(base: ClosureContext | null, added: ClosureContext): ClosureContext {
  if (base === null) return added;
  return {
    scope: added.scope ?? base.scope,
    method: added.method ?? base.method,
    cell: added.cell ?? base.cell,
    isIsolated: added.isIsolated ?? base.isIsolated,
  };
}

/** A block written in Ruby. */
export class Closure {
  readonly isLambda: boolean;
  readonly directCounts: number;
  readonly code: Code;
  readonly env: Env;
  readonly self: Value;
  readonly context: ClosureContext | null;

  constructor(
    code: Code,
    env: Env,
    self: Value,
    isLambda: boolean = false,
    context: ClosureContext | null = null,
    shape: Shape = shapes.proc,
  ) {
    this.shape = shape;
    this.isLambda = isLambda;
    this.directCounts = isLambda ? code.signature.directCounts : code.signature.procDirectCounts;
    this.escaped = false;
    this.code = code;
    this.env = env;
    this.self = self;
    this.context = context;
  }

  /** A copy with another `self` and more context, as `instance_exec` needs. */
  rebind(self: Value, context: ClosureContext, isLambda: boolean = this.isLambda): Closure {
    const copy = new Closure(this.code, this.env, self, isLambda, extendContext(this.context, context));
    copy.escaped = this.escaped;
    return copy;
  }
}
export interface Closure extends RProc {}
inheritFlatly(Closure, RProc);

/** It owns `args` and `keywords`. A lambda checks their number itself. */
export type NativeBlock = (args: Value[], keywords: RHash | undefined, block: RProc | null) => Outcome;

/** A block written in TypeScript. */
export class NativeProc extends RProc {
  readonly body: NativeBlock;
  readonly arity: number;
  /** Does the same as `body` for a lone argument, without throwing or allocating. */
  unary: ((value: Value) => Result) | null = null;

  constructor(body: NativeBlock, arity: number = -1, isLambda: boolean = false, shape: Shape = shapes.proc) {
    super(shape, isLambda, 0);
    this.body = body;
    this.arity = arity;
  }
}
