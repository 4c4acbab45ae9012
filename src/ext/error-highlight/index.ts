import { type Bytecode, childrenOf } from "../../bytecode/bytecode.ts";
import type { Spot } from "../../bytecode/instruction.ts";
import { Sequence } from "../../bytecode/sequence.ts";
import { compile } from "../../compiler/compile.ts";
import { compileDefaults } from "../../core/loading/compile.ts";
import { errorCode } from "../../host/errors.ts";
import { fileKind, readFile } from "../../host/files.ts";
import { RArray } from "../../object/array.ts";
import { type Culprit, RException } from "../../object/exception.ts";
import { newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { isTruthy } from "../../object/value.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// Instructions keep no columns. When an error is reported, its file is compiled again with them.

interface Recompiled {
  readonly bytes: Uint8Array;
  readonly bytecode: Bytecode;
}

function readSource(path: string | null): Uint8Array | null {
  try {
    return path !== null && fileKind(path) === "file" ? readFile(path) : null;
  } catch (thrown) {
    if (errorCode(thrown) === null) throw thrown;
    return null;
  }
}

function findBody(within: Bytecode, wanted: Bytecode): Bytecode | null {
  const isFile = wanted.kind === "main" || wanted.kind === "top";
  if ((isFile || within.kind === wanted.kind) && within.span.join() === wanted.span.join()) return within;
  for (const child of childrenOf(within)) {
    const found = findBody(child, wanted);
    if (found !== null) return found;
  }
  return null;
}

/** Null if the code came from no file, or if that is gone or has changed. */
function recompile({ path, realPath, bytecode: original }: Sequence): Recompiled | null {
  const bytes = readSource(realPath);
  const result = bytes && compile(bytes, { ...compileDefaults(), kind: "top", path, realPath, spots: true });
  const bytecode = result === null || "error" in result ? null : findBody(result.bytecode, original);
  return bytecode && { bytes: bytes!, bytecode };
}

function spotIn(bytecode: Bytecode, { sequence, instruction }: Culprit): Spot | undefined {
  if (instruction === null) return bytecode.spot;
  const again = new Sequence(bytecode, sequence.outer).instructions[sequence.instructions.indexOf(instruction)];
  return again?.op === instruction.op && again.line === instruction.line ? again.spot : undefined;
}

defineExtension("error_highlight/spot", (library) => {
  const highlight = library.module("ErrorHighlight");

  // Gives the source before the culprit, the culprit and the source after it. `depth` counts backtrace locations.
  highlight.privateSingletonMethod(
    "split_source",
    [param.value, param.int, param.value, param.value],
    (_self, error, depth, wantsArguments, name) => {
      const culprit = error instanceof RException ? error.trace?.culprit?.(depth) : null;
      const recompiled = culprit ? recompile(culprit.sequence) : null;
      const spot = recompiled && spotIn(recompiled.bytecode, culprit!);
      const constant = name instanceof RSymbol ? spot?.constants?.find(([each]) => each === name.name) : undefined;
      const range = isTruthy(wantsArguments) ? spot?.arguments : (constant?.[1] ?? spot?.name);
      if (!range) return null;
      const bytes = Buffer.from(recompiled!.bytes);
      const pieces = [bytes.subarray(0, range[0]), bytes.subarray(...range), bytes.subarray(range[1])];
      return new RArray(
        pieces.map((piece, index) => newString(piece.toString().replace(index ? /^$/ : /^\uFEFF/, ""))),
      );
    },
  );
});
