import { type Bytecode, childrenOf } from "../../bytecode/bytecode.ts";
import type { Sequence } from "../../bytecode/sequence.ts";
import type { CompiledProgram } from "../../compiler/compile.ts";
import type { ByteString } from "../../encoding/text.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import type { Code } from "../../vm/code.ts";
import { type Env, homeOf, scopeOf, visibilityScopeOf } from "../../vm/env.ts";
import * as param from "../../vm/parameters.ts";
import type { Scope } from "../../vm/scope.ts";
import { callerPosition } from "../../vm/stack.ts";
import { perVM, vm } from "../../vm/state.ts";
import { isLocalName } from "../kernel/names.ts";
import { compileSource, sequenceFor, withWarnings } from "../loading/compile.ts";
import { covered, lineCoverage } from "../loading/coverage.ts";
import { type RBinding, enclosingEnvs, envInside, nestedEnv, openEnv, runEnv } from "./environment.ts";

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

/** What a source was compiled to, and everything else that decided that. */
interface CompiledEval {
  readonly path: string;
  readonly line: number;
  readonly encoding: string;
  /** The scopes around it, outermost first. */
  readonly around: readonly Sequence[];
  readonly program: CompiledProgram;
  readonly sequence: Sequence;
  /** As it last ran, with its caches and compiled code. */
  code: Code | null;
}

// A template is evaluated again each time that it is rendered. Beyond either limit, all that were kept are dropped.
const MAX_KEPT_SOURCES = 256;
const MAX_KEPT_BYTES = 200_000;
const MAX_VARIANTS = 4;

const keptEvals = perVM(() => new Map<ByteString, CompiledEval[]>());
const keptBytes = perVM(() => ({ count: 0 }));

function keep(text: ByteString, compiled: CompiledEval, variants: readonly CompiledEval[]): void {
  const kept = keptEvals();
  if (kept.size >= MAX_KEPT_SOURCES || (keptBytes().count += text.length) > MAX_KEPT_BYTES) {
    kept.clear();
    keptBytes().count = text.length;
  }
  kept.set(text, [compiled, ...variants.slice(0, MAX_VARIANTS - 1)]);
}

/** A new Binding has a new Sequence, so only the names of its variables can be compared. */
function haveSameScopes(ours: readonly Sequence[], theirs: readonly Sequence[]): boolean {
  const isAlike = (one: Sequence, other: Sequence): boolean =>
    one.kind !== "method" &&
    other.kind !== "method" &&
    one.locals.length === other.locals.length &&
    one.locals.every((name, index) => name === other.locals[index]);
  return (
    ours.length === theirs.length && ours.every((one, index) => one === theirs[index] || isAlike(one, theirs[index]))
  );
}

function* compileEval(source: RString, path: string, line: number, outer: Env): Task<CompiledEval> {
  const {
    bytes: text,
    encoding: { name: encoding },
  } = source;
  const around = enclosingEnvs(outer)
    .map((env) => env.code.sequence)
    .reverse();
  const mayKeep = text.length <= MAX_KEPT_BYTES && lineCoverage().current === null;
  const variants = (mayKeep ? keptEvals().get(text) : undefined) ?? [];
  const kept = variants.find(
    (one) => one.path === path && one.line === line && one.encoding === encoding && haveSameScopes(one.around, around),
  );
  if (kept !== undefined) {
    if (kept.program.warnings.length > 0) yield* withWarnings(kept.program, path);
    return kept;
  }
  const home = homeOf(outer).code.sequence;
  const bytes = Buffer.from(text, "latin1");
  const program = yield* compileSource(bytes, {
    kind: "eval",
    path,
    realPath: null,
    line,
    encoding,
    scopes: around.map(({ locals }) => locals),
    methodParameters: home.kind === "method" ? home.parameters : null,
  });
  const sequence = sequenceFor(covered(program.bytecode, () => bytes, line));
  const compiled = { path, line, encoding, around, program, sequence, code: null };
  if (mayKeep && around[0] === home && !hasOnce(program.bytecode)) keep(text, compiled, variants);
  return compiled;
}

/** Each eval makes a `/#{pattern}/o` anew. */
function hasOnce(bytecode: Bytecode): boolean {
  return bytecode.instructions.some(({ op }) => op === "once") || childrenOf(bytecode).some(hasOnce);
}

export function* evaluate(binding: RBinding, request: EvalRequest): Task {
  const { source, file, line, self } = request;
  const outer = yield* openEnv(binding);
  const caller = file ? null : ((yield* callerPosition()) ?? binding.position);
  const compiled = yield* compileEval(
    source,
    file?.text ?? `(eval at ${caller!.path}:${caller!.line})`,
    line ?? 1,
    outer,
  );
  if (vm.tracer !== null) yield* vm.tracer.compiled(source);
  // A bare `private` in the string must not outlast it.
  const scope = request.scope ?? visibilityScopeOf(outer)?.copy() ?? scopeOf(outer);
  const { sequence, code } = compiled;
  const isInSamePlace = code?.parent === outer.code && code.scope === scope;
  const env = isInSamePlace ? envInside(outer, code, self) : nestedEnv(sequence, outer, self, scope);
  compiled.code = env.code;
  if (sequence.locals.some(isLocalName)) binding.env = env;
  return yield runEnv(env);
}
