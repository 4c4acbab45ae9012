import type { Value } from "../object/value.ts";
import type { Code, MethodContext } from "./code.ts";
import type { Closure, RProc } from "./proc.ts";
import type { Scope } from "./scope.ts";

/** The special variables that a method shares with its blocks. */
export class Cell {
  /** `$~` */
  lastMatch: Value = null;
  /** `$_` */
  lastLine: Value = null;
  flipFlops: Value[] | null = null;
}

/** One activation's variables. Compiled code makes none unless a block that it did not inline needs one. */
export class Env {
  readonly code: Code;
  readonly self: Value;
  /** The block passed to this very call. `yield` uses the home's. */
  readonly block: RProc | null;
  /** The running block, whose `env` encloses this one. Null in a method, a class body and a file. */
  readonly closure: Closure | null;
  /** An optional keyword is undefined here until `checkkeyword` has seen it. */
  readonly locals: Value[];
  cell: Cell | null = null;
  /** Whether a closure or binding refers to it. If none does, resumed code may keep the locals to itself. */
  captured: boolean;

  constructor(
    code: Code,
    self: Value,
    block: RProc | null,
    closure: Closure | null,
    locals: Value[],
    captured: boolean,
  ) {
    this.code = code;
    this.self = self;
    this.block = block;
    this.closure = closure;
    this.locals = locals;
    this.captured = captured;
  }
}

/** The environment of the enclosing method, class body or file. */
export function homeOf(env: Env): Env {
  while (env.closure !== null) env = env.closure.env;
  return env;
}

export function cellOf(env: Env): Cell {
  return env.closure === null ? (env.cell ??= new Cell()) : cellOfClosure(env.closure);
}

export function cellOfClosure(closure: Closure): Cell {
  return closure.context?.cell ?? cellOf(closure.env);
}

/** The innermost scope, counting those that `class_eval` and `instance_eval` gave to blocks. */
export function scopeOf(env: Env): Scope {
  for (; env.closure !== null && env.code.sequence.kind !== "eval"; env = env.closure.env) {
    const scope = env.closure.context?.scope;
    if (scope !== undefined) return scope;
  }
  return env.code.scope;
}

/** The scope whose default visibility applies here, or null inside a method, where `def` is always public. */
export function visibilityScopeOf(env: Env): Scope | null {
  const scope = scopeOf(env);
  const home = homeOf(env).code;
  return home.sequence.kind === "method" && home.scope === scope ? null : scope;
}

/** The running method, which may be a block given to `define_method`. */
export function methodContextOf(env: Env): MethodContext | null {
  for (; env.closure !== null; env = env.closure.env) {
    const method = env.closure.context?.method;
    if (method !== undefined) return method;
  }
  return env.code.method;
}
