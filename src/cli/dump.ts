import type { CompileOptions } from "../compiler/compile.ts";
import { DEFAULT_PASSES, NO_PASSES } from "../compiler/passes/index.ts";
import { currentStream } from "../core/io/globals.ts";
import { writeLine } from "../core/io/print.ts";
import { compileSource } from "../core/loading/run.ts";
import { bytecodeTools, toolsRuntime } from "../core/ruby-vm/tools.ts";
import { loadBundle } from "../host/assets.ts";
import { rubyError } from "../object/errors.ts";
import type { Task } from "../object/result.ts";
import { newString } from "../object/string.ts";
import { parse } from "../syntax/parse.ts";
import type * as ParseTree from "../syntax/tree/parse-tree.ts";
import { assembleScript } from "./asm.ts";
import type { Options } from "./options.ts";
import type { Script } from "./script.ts";

function treeOf({ bytes, path }: Script, options: CompileOptions): string {
  const { FullReader, printTree } = loadBundle("parse-tree.cjs") as typeof ParseTree;
  const { program, source } = parse(bytes, { ...options, mainScript: true }, FullReader);
  try {
    return printTree(program!, source, path);
  } catch (thrown) {
    throw thrown instanceof RangeError ? rubyError("SystemStackError", thrown.message) : thrown;
  }
}

/** `--dump` */
export function* dump(
  script: Script,
  compileOptions: CompileOptions,
  { dumps, optimizes, isListing }: Options,
): Task<void> {
  const passes = optimizes ? DEFAULT_PASSES : NO_PASSES;
  const { bytecode } = isListing
    ? assembleScript(script).program
    : yield* compileSource(script.bytes, { ...compileOptions, passes });
  if (dumps.has("parsetree") && !isListing)
    yield* writeLine(currentStream(1), newString(treeOf(script, compileOptions)));
  if (dumps.has("insns")) {
    yield* writeLine(currentStream(1), newString(bytecodeTools().disassemble(bytecode, null, toolsRuntime.inspect)));
  }
}
