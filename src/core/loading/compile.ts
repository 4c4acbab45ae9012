import type { Bytecode } from "../../bytecode/bytecode.ts";
import type { Literal } from "../../bytecode/literal.ts";
import { Sequence } from "../../bytecode/sequence.ts";
import { loadProgram } from "../../bytecode/stored.ts";
import { type CompileOptions, type CompiledProgram, compile } from "../../compiler/compile.ts";
import { readPrecompiled } from "../../host/assets.ts";
import { rubyError, isError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { newString, type RString } from "../../object/string.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import { perVM } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { newRegexp } from "../regexp/creation.ts";
import { cached } from "./cache.ts";

/** Options that apply to every file and eval, such as the default from `--enable=frozen-string-literal`. */
export const compileDefaults = perVM<{ frozenStringLiteral?: boolean; passes?: CompileOptions["passes"] }>(() => ({}));

/** What is compiled goes into this table, if the VM has been given one to share with those that run the same program. */
export const sharedPrograms = perVM((): { table: Map<string, CompiledProgram> | null } => ({ table: null }));

const MAX_SHARED_PROGRAMS = 20_000;

function shared<T extends CompiledProgram | null>(keyOf: () => string, make: () => T): CompiledProgram | T {
  const { table } = sharedPrograms();
  if (table === null) return make();
  const key = keyOf();
  const program = table.get(key) ?? make();
  if (program !== null && table.size < MAX_SHARED_PROGRAMS) table.set(key, program);
  return program;
}

const sharedSequences = new WeakMap<Bytecode, Sequence>();

/** VMs that share a program also share the work of linking it. */
export function sequenceFor(bytecode: Bytecode): Sequence {
  if (sharedPrograms().table === null) return new Sequence(bytecode);
  if (!sharedSequences.has(bytecode)) sharedSequences.set(bytecode, new Sequence(bytecode));
  return sharedSequences.get(bytecode)!;
}

function regexpProblem({ source, options }: Extract<Literal, { kind: "regexp" }>): string | null {
  try {
    newRegexp(frozenLiteral(source), options);
    return null;
  } catch (thrown) {
    if (!isError(thrown, "RegexpError")) throw thrown;
    return (thrown.message as RString).text;
  }
}

/** Compiles Ruby source, raising its SyntaxError and printing the parser's warnings. */
export function* compileSource(bytes: Uint8Array, options: CompileOptions): Task<CompiledProgram> {
  const keyOf = (): string => JSON.stringify(options) + Buffer.from(bytes).toString("latin1");
  const complete = Object.assign({}, compileDefaults(), options);
  const program = shared(keyOf, () => cached(bytes, complete, () => compileOrThrow(bytes, complete)));
  return yield* withWarnings(program, options.path);
}

function compileOrThrow(bytes: Uint8Array, options: CompileOptions): CompiledProgram {
  const { path } = options;
  // A library has many patterns that a program never reaches, so each is checked when it is first used.
  const checkRegexp = options.kind === "top" ? undefined : regexpProblem;
  const result = compile(bytes, Object.assign({ checkRegexp }, options));
  if ("error" in result) throw rubyError(result.error.className, result.error.message, { path: newString(path) });
  return result;
}

export function* withWarnings(program: CompiledProgram, path: string): Task<CompiledProgram> {
  for (const { line, message, verbose } of program.warnings) {
    yield* warn(message, verbose ? "verbose" : "always", { path, line });
  }
  return program;
}

/** What the build made of a file of the standard library, or null. */
export function* precompiledFile(path: string): Task<CompiledProgram | null> {
  const read = (): CompiledProgram | null => {
    const stored = compileDefaults().frozenStringLiteral === undefined ? readPrecompiled(path) : null;
    return stored && loadProgram<CompiledProgram>(stored, { path, realPath: path }, true);
  };
  const program = shared(() => path, read);
  return program && (yield* withWarnings(program, path));
}
