import type { CompileOptions, CompiledProgram } from "../compiler/compile.ts";
import { defaultEncodings } from "../core/encoding/encoding-object.ts";
import { currentStream, standardStream } from "../core/io/globals.ts";
import { writeLine } from "../core/io/print.ts";
import { RUBY_DESCRIPTION } from "../core/kernel/version.ts";
import { covered } from "../core/loading/coverage.ts";
import { compileSource, requireFeature, runCompiledMain } from "../core/loading/run.ts";
import { encodeUtf8 } from "../encoding/text.ts";
import { changeDirectory } from "../host/file-system.ts";
import { rubyError } from "../object/errors.ts";
import type { Task } from "../object/result.ts";
import { newString } from "../object/string.ts";
import { classNamed, classes } from "../object/world.ts";
import { send } from "../vm/call.ts";
import { setConstant } from "../vm/constants.ts";
import { assembleScript } from "./asm.ts";
import { configure } from "./configure.ts";
import { dump } from "./dump.ts";
import { installLineFunctions } from "./line-functions.ts";
import type { Options } from "./options.ts";
import { type Script, loadScript } from "./script.ts";

function* defineData(script: Script, { dataOffset, encoding }: CompiledProgram): Task<void> {
  if (dataOffset === null || script.origin === "argument") return;
  const data =
    script.origin === "input" ? standardStream(0) : yield send(classNamed("File"), "new", newString(script.path));
  if (script.origin === "input") standardStream(0).input = script.bytes.toString("latin1", dataOffset);
  else yield send(data, "pos=", script.skipped.bytes + dataOffset);
  yield send(data, "set_encoding", newString(encoding));
  yield* setConstant(classes.Object, "DATA", data, null);
}

function enterDirectory(directory: string): void {
  try {
    changeDirectory(encodeUtf8(directory));
  } catch {
    throw rubyError("fatal", `Can't chdir to ${directory}`);
  }
}

/** Everything that the command does before the program's end. `compiled` is called just before its first line. */
export function* runProgram(options: Options, compiled?: () => void): Task<void> {
  const { letters } = options;
  if (options.showsVersion) yield* writeLine(currentStream(1), newString(RUBY_DESCRIPTION));
  if (options.needsScript && options.lines.length === 0 && options.operands.length === 0) return;
  for (const directory of options.directories) enterDirectory(directory);
  const script = yield* loadScript(options);
  yield* configure(options);
  for (const feature of options.requires) yield* requireFeature(feature);
  const fromFile = script.origin === "file";
  const compileOptions: CompileOptions = {
    kind: "main",
    path: script.path,
    realPath: script.realPath,
    line: script.skipped.lines + 1,
    encoding: options.encodings.source ?? (fromFile ? undefined : defaultEncodings().locale.name),
    commandLine:
      [...letters]
        .join("")
        .replace(/[^alnp]/g, "")
        .replace("p", "np") + (script.origin === "argument" ? "e" : ""),
  };
  if (options.dumps.size > 0) return yield* dump(script, compileOptions, options);
  const assembled = options.isListing ? assembleScript(script) : null;
  const program = assembled?.program ?? (yield* compileSource(script.bytes, compileOptions));
  if (letters.has("c")) return yield* writeLine(currentStream(1), newString("Syntax OK"));
  if (letters.has("n") || letters.has("p")) installLineFunctions();
  yield* defineData(assembled?.script ?? script, program);
  compiled?.();
  const bytecode = covered(program.bytecode, () => script.bytes, compileOptions.line);
  yield* runCompiledMain({ ...program, bytecode });
}
