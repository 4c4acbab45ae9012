import { EMPTY_BYTECODE, Sequence } from "../../bytecode/sequence.ts";
import { RBasic } from "../../object/basic.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import { runtimeError } from "../../object/errors.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { Code } from "../../vm/code.ts";
import { Env, homeOf, scopeOf } from "../../vm/env.ts";
import { continueFrame } from "../../vm/interpreter.ts";
import { Closure, type ClosureContext, escape } from "../../vm/proc.ts";
import { RubyFrame } from "../../vm/ruby-frame.ts";
import { type Scope, topScope } from "../../vm/scope.ts";
import { callerFrame } from "../../vm/stack.ts";
import { Stop, perVM, vm } from "../../vm/state.ts";
import { unwind } from "../../vm/unwind.ts";
import type { SelfCopying } from "../kernel/copy.ts";

export class RBinding extends RBasic implements SelfCopying {
  /** Each new local variable nests another environment inside this one, which other bindings do not see. */
  env: Env;
  position: SourcePosition;

  constructor(env: Env, position: SourcePosition) {
    super(classNamed("Binding").rootShape());
    this.env = env;
    this.position = position;
  }

  blankCopy(): RBinding {
    return new RBinding(this.env, this.position);
  }
}

/** Code that only holds variables. */
export function emptySequence(kind: Sequence["kind"], locals: readonly string[]): Sequence {
  return new Sequence({ ...EMPTY_BYTECODE, kind, name: "<main>", path: "main", locals });
}

/** The environment of a file's top level, which nothing has captured yet. */
export function topEnv(sequence: Sequence, self: Value, scope: Scope): Env {
  return new Env(
    new Code(sequence, scope),
    self,
    null,
    null,
    sequence.locals.map(() => null),
    false,
  );
}

/** An environment for `sequence` inside `outer`, as an eval has. */
export function nestedEnv(
  sequence: Sequence,
  outer: Env,
  self: Value = outer.self,
  scope: Scope = scopeOf(outer),
  context: ClosureContext | null = null,
): Env {
  return envInside(outer, new Code(sequence, scope, outer.code.method, outer.code), self, context);
}

/** The same for code whose parent is that of `outer`. */
export function envInside(
  outer: Env,
  code: Code,
  self: Value = outer.self,
  context: ClosureContext | null = null,
): Env {
  const closure = escape(new Closure(code, outer, self, false, context));
  return new Env(
    code,
    self,
    null,
    closure,
    code.sequence.locals.map(() => null),
    true,
  );
}

/** Runs an environment's code from its start. */
export function runEnv(env: Env): Result {
  const depth = vm.depth;
  const result = continueFrame(new RubyFrame(env, 0, false, env.code.linked.blankStack.slice(), 0), depth);
  vm.depth = depth;
  return result;
}

export function* callerBinding(): Task<RBinding> {
  const frame = yield* callerFrame();
  if (frame === null) throw runtimeError("Can't create Binding Object on top of Fiber.");
  const { env } = frame;
  const { path, instructions } = env.code.sequence;
  env.captured = true;
  escape(homeOf(env).block);
  return new RBinding(env, { path, line: instructions[frame.pc].line });
}

/** Until a program uses it, compiled code may keep the main script's variables to itself. */
export const topLevelBinding = perVM(
  () => new RBinding(topEnv(emptySequence("main", []), vm.main, topScope()), { path: "main", line: 0 }),
);

/** The binding's environment, once the variables in it are the ones that running code uses. */
export function* openEnv(binding: RBinding): Task<Env> {
  if (!binding.env.captured) {
    binding.env.captured = true;
    yield unwind(Stop.Flush);
  }
  return binding.env;
}

/** An environment and those around it, innermost first, as far as it can see. */
export function enclosingEnvs(env: Env): Env[] {
  const envs = [env];
  for (let { closure } = env; closure !== null && !closure.context?.isIsolated; closure = closure.env.closure)
    envs.push(closure.env);
  return envs;
}
