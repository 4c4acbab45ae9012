// Builds `dist`. With --quick it leaves out V8's code cache, the precompiled standard library and the API's types.
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "./build/bundle.ts";
import { writeCommand } from "./build/launcher.ts";
import { buildPrelude } from "./build/prelude.ts";
import { precompileLibrary, removePrecompiledLibrary } from "./build/precompile.ts";
import { writePrismWasm } from "./build/prism-wasm.ts";
import { writeReports } from "./build/reports.ts";
import { writeStandardLibrary } from "./build/stdlib.ts";
import { DIST, ROOT } from "./paths.ts";

const API = join(ROOT, "src/index.ts");

/** The embedding program's side. The VM is in the command's bundle. */
async function writeApi(prelude: string): Promise<void> {
  const js = "const BUNDLE_DIRECTORY = import.meta.dirname;";
  writeFileSync(join(DIST, "index.mjs"), await bundle(prelude, { entryPoints: [API], format: "esm", banner: { js } }));
}

function writeApiTypes(): void {
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", join(ROOT, "tsconfig.types.json")], { stdio: "inherit" });
  renameSync(join(DIST, "index.d.ts"), join(DIST, "index.d.mts"));
}

const { quick } = parseArgs({ options: { quick: { type: "boolean", default: false } } }).values;
try {
  mkdirSync(DIST, { recursive: true });
  writePrismWasm();
  await writeStandardLibrary();
  removePrecompiledLibrary();
  if (!quick) precompileLibrary();
  await writeReports();
  const prelude = buildPrelude();
  await writeCommand(prelude, !quick);
  await writeApi(prelude.source);
  if (!quick) writeApiTypes();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
