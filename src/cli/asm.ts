import type { Bytecode } from "../bytecode/bytecode.ts";
import { type CompiledProgram, compile } from "../compiler/compile.ts";
import { bytecodeTools, toolsRuntime } from "../core/ruby-vm/tools.ts";
import { absolutePath, directoryOf, fileKind, readFile, realPath } from "../host/files.ts";
import { rubyError } from "../object/errors.ts";
import { type Script, nameProgram } from "./script.ts";

/** Where the file that a listing names is now: from here, from the listing's folder, or beside the listing. */
function findSource(path: string, listing: Script): string | null {
  const folder = directoryOf(absolutePath(listing.path));
  const candidates = [path, absolutePath(path, folder), absolutePath(path.replace(/^.*\//s, ""), folder)];
  const found = candidates.find((candidate) => !candidate.includes("\0") && fileKind(candidate) === "file");
  return found === undefined ? null : realPath(found);
}

function compileFile(path: string | null): CompiledProgram | null {
  const result = path === null ? null : compile(readFile(path), { kind: "main", path, realPath: path });
  return result === null || "error" in result ? null : result;
}

/** `rutile asm`: the script is a listing. The script that comes back is the source file, which `DATA` reads. */
export function assembleScript(listing: Script): { script: Script; program: CompiledProgram } {
  const { assemble, ListingError } = bytecodeTools();
  let original: CompiledProgram | null | undefined;
  const originalAt = (path: string): CompiledProgram | null => (original ??= compileFile(findSource(path, listing)));
  const source = {
    text: listing.bytes.toString(),
    path: listing.path,
    realPathOf: (path: string): string | null => findSource(path, listing),
    compile: (path: string): Bytecode | null => originalAt(path)?.bytecode ?? null,
  };
  try {
    const bytecode = assemble(source, toolsRuntime);
    const { encoding = "UTF-8", dataOffset = null } =
      (source.text.includes(" DATA") && originalAt(bytecode.path)) || {};
    // `__FILE__ == $0` has to hold, as it did for the source.
    nameProgram(bytecode.path);
    const script: Script = { ...listing, origin: "file", path: bytecode.realPath ?? bytecode.path };
    return { script, program: { bytecode, warnings: [], encoding, dataOffset } };
  } catch (thrown) {
    if (!(thrown instanceof ListingError)) throw thrown;
    throw rubyError("SyntaxError", `${listing.path}:${thrown.line + listing.skipped.lines}: ${thrown.message}`);
  }
}
