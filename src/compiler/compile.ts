import type { Bytecode } from "../bytecode/bytecode.ts";
import type { Parameters } from "../bytecode/sequence.ts";
import { describeErrors, type SourceError } from "../syntax/errors.ts";
import type { ProgramNode } from "../syntax/generated/nodes.ts";
import type { ParseOptions } from "../syntax/options.ts";
import { parse } from "../syntax/parse.ts";
import type { Source } from "../syntax/source.ts";
import { leaveOnLastLine } from "./definition.ts";
import { compileNode, compileStatements } from "./expression.ts";
import { DEFAULT_PASSES, type Passes } from "./passes/index.ts";
import { CompileError, type FileContext, Scope, type CompileWarning } from "./scope.ts";

export interface CompileOptions extends Omit<ParseOptions, "mainScript"> {
  readonly kind: "main" | "top" | "eval";
  readonly path: string;
  readonly realPath: string | null;
  /** For an eval inside a method, whose locals are `scopes[0]`. Without it `yield` is a syntax error. */
  readonly methodParameters?: Parameters | null;
  /** Compiles prelude code, which may use `Primitive` and hidden `@_name` variables. */
  readonly builtin?: boolean;
  /** Says what is wrong with a regexp literal, if anything. The parser misses some faults. */
  readonly checkRegexp?: FileContext["checkRegexp"];
  readonly passes?: Passes;
  /** Gives instructions their `spot`, for pointing at an error. */
  readonly spots?: boolean;
  /** In place of `<main>` or `<top (required)>`. */
  readonly label?: string;
}

export interface CompiledProgram {
  readonly bytecode: Bytecode;
  readonly warnings: readonly CompileWarning[];
  /** The source's encoding, after any magic comment. */
  readonly encoding: string;
  /** Where the text after the `__END__` line starts. */
  readonly dataOffset: number | null;
}

export type CompileResult = CompiledProgram | { readonly error: SourceError };

const LABELS = { main: "<main>", top: "<top (required)>", eval: "" };

export function fileContext(source: Source, options: CompileOptions): FileContext {
  const { path, realPath, builtin = false, checkRegexp, passes = DEFAULT_PASSES, spots = false } = options;
  return { source, path, realPath, builtin, checkRegexp, passes, spots, warnings: [], ensureCopies: 0, thrownJumps: 0 };
}

/** Stand-ins for the running scopes around an eval. */
function enclosingScope(file: FileContext, { scopes = [], methodParameters }: CompileOptions): Scope | null {
  let parent: Scope | null = null;
  for (const locals of scopes) {
    const scope: Scope = new Scope(file, parent ? "block" : methodParameters ? "method" : "top", parent, 0);
    if (!parent && methodParameters) scope.parameters = methodParameters;
    for (const name of locals) scope.addLocal(name);
    parent = scope;
  }
  return parent;
}

function compileProgram(program: ProgramNode, file: FileContext, options: CompileOptions): Bytecode {
  const scope = new Scope(file, options.kind, enclosingScope(file, options), file.source.lineAt(program.start));
  const { body } = program.statements;
  scope.declare(program.locals);
  // Under `-n` the parser has put the whole program inside a loop.
  const written = body.flatMap((node) => (node.type === "While" ? (node.statements?.body ?? []) : [node]));
  for (const node of written) if (node.type === "PreExecution") compileNode(scope, node.statements, false);
  compileStatements(scope, body, true);
  leaveOnLastLine(scope);
  return scope.finish(options.label ?? LABELS[options.kind], program);
}

/** Compiles Ruby source. Bad input gives an `error` and never an exception. */
export function compile(bytes: Uint8Array, options: CompileOptions): CompileResult {
  try {
    const scopes = options.kind === "eval" ? (options.scopes ?? []) : undefined;
    const parsed = parse(bytes, { ...options, scopes, mainScript: options.kind === "main" });
    const { source, program, dataOffset } = parsed;
    if (!program) return { error: describeErrors(options.path, source, parsed.errors) };
    const file = fileContext(source, options);
    for (const { start, message, level } of parsed.warnings) {
      file.warnings.push({ line: source.lineAt(start), message, verbose: level > 0 });
    }
    const bytecode = compileProgram(program, file, options);
    return { bytecode, warnings: file.warnings, encoding: source.encoding, dataOffset };
  } catch (error) {
    if (error instanceof RangeError)
      return { error: { className: "SystemStackError", message: "stack level too deep" } };
    if (!(error instanceof CompileError)) throw error;
    return { error: { className: "SyntaxError", message: `${options.path}:${error.line}: ${error.message}` } };
  }
}
