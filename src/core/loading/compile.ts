import { type CompileOptions, type CompiledProgram, compile } from "../../compiler/compile.ts";
import { rubyError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { perVM } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";

/** Options that apply to every file and eval, such as the default from `--enable=frozen-string-literal`. */
export const compileDefaults = perVM<{ frozenStringLiteral?: boolean }>(() => ({}));

/** Compiles Ruby source, raising its SyntaxError and printing the parser's warnings. */
export function* compileSource(bytes: Uint8Array, options: CompileOptions): Task<CompiledProgram> {
  const { path } = options;
  const result = compile(bytes, { ...compileDefaults(), ...options });
  if ("error" in result) throw rubyError(result.error.className, result.error.message, { path: newString(path) });
  for (const { line, message, verbose } of result.warnings)
    yield* warn(message, verbose ? "verbose" : "always", { path, line });
  return result;
}
