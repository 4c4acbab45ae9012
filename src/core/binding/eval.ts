import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { homeOf, scopeOf, visibilityScopeOf } from "../../vm/env.ts";
import * as param from "../../vm/parameters.ts";
import type { Scope } from "../../vm/scope.ts";
import { callerPosition } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { isLocalName } from "../kernel/names.ts";
import { compileSource, sequenceFor } from "../loading/compile.ts";
import { covered } from "../loading/coverage.ts";
import { type RBinding, enclosingEnvs, nestedEnv, openEnv, runEnv } from "./environment.ts";

/** The optional file name and line number that follow the source in every kind of eval. */
export const PLACE = [param.optional(param.nullable(param.string)), param.optional(param.nullable(param.int))] as const;

export interface EvalRequest {
  readonly source: RString;
  readonly file?: RString | null;
  readonly line?: number | null;
  /** In place of the binding's. */
  readonly self?: Value;
  readonly scope?: Scope;
}

export function* evaluate(binding: RBinding, request: EvalRequest): Task {
  const { source, file, line, self } = request;
  const outer = yield* openEnv(binding);
  const caller = file ? null : ((yield* callerPosition()) ?? binding.position);
  const home = homeOf(outer).code.sequence;
  const bytes = Buffer.from(source.bytes, "latin1");
  const { bytecode } = yield* compileSource(bytes, {
    kind: "eval",
    path: file?.text ?? `(eval at ${caller!.path}:${caller!.line})`,
    realPath: null,
    line: line ?? 1,
    encoding: source.encoding.name,
    scopes: enclosingEnvs(outer)
      .map((env) => env.code.sequence.locals)
      .reverse(),
    methodParameters: home.kind === "method" ? home.parameters : null,
  });
  if (vm.tracer !== null) yield* vm.tracer.compiled(source);
  // A bare `private` in the string must not outlast it.
  const scope = request.scope ?? visibilityScopeOf(outer)?.copy() ?? scopeOf(outer);
  const sequence = sequenceFor(covered(bytecode, () => bytes, line ?? 1));
  const env = nestedEnv(sequence, outer, self, scope);
  if (sequence.locals.some(isLocalName)) binding.env = env;
  return yield runEnv(env);
}
