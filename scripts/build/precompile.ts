import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UNPLACED } from "../../src/bytecode/relocation.ts";
import { storeProgram } from "../../src/bytecode/stored.ts";
import { compile } from "../../src/compiler/compile.ts";
import { standardLibraryDirectory } from "../../src/host/assets.ts";
import { DIST, filesUnder } from "../paths.ts";

const SOURCES = standardLibraryDirectory();
const TARGET = join(DIST, "lib/compiled");

/** Large libraries that few programs load. They are compiled when they are required, like any other file. */
const LEFT_OUT =
  /^(drb|hoe|mkmf|power_assert|rake|rdoc|reline|resolv|rexml|rinda|rss|syntax_suggest|test|un|unicode_normalize)(\/|\.rb$)/;
const PARTS_LEFT_OUT =
  /^(net\/(ftp|imap|pop|smtp)|prism\/(\w+_visitor|dispatcher|dsl|mutation_compiler|translation\/\w*parser))/;

export function removePrecompiledLibrary(): void {
  rmSync(TARGET, { recursive: true, force: true });
}

/** Reading a file's bytecode takes a small fraction of the time that compiling it does in a new process. */
export function precompileLibrary(): void {
  for (const path of filesUnder(SOURCES, ".rb").filter((file) => !LEFT_OUT.test(file) && !PARTS_LEFT_OUT.test(file))) {
    const result = compile(readFileSync(join(SOURCES, path)), { kind: "top", path: UNPLACED, realPath: UNPLACED });
    if ("error" in result) continue;
    mkdirSync(dirname(join(TARGET, path)), { recursive: true });
    writeFileSync(join(TARGET, `${path}c`), storeProgram(result));
  }
}
