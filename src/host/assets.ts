import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder that holds the running bundle. The build defines it, so it is absent when the sources run directly. */
declare const BUNDLE_DIRECTORY: string | undefined;

/** The path of something that the build puts in `dist`. */
export function assetPath(name: string): string {
  return join(typeof BUNDLE_DIRECTORY === "string" ? BUNDLE_DIRECTORY : join(import.meta.dirname, "../../dist"), name);
}

/**
 * Ruby's standard library, overlaid with our own Ruby files. Test frameworks shorten backtraces by path: RSpec
 * drops the lines that contain `lib/ruby`, and minitest those that contain `lib/minitest`.
 */
export function standardLibraryDirectory(): string {
  return assetPath("lib/ruby/stdlib");
}

/** What the build compiled a file of the standard library to, if it did. */
export function readPrecompiled(path: string): Buffer | null {
  const directory = standardLibraryDirectory();
  if (!path.startsWith(`${directory}/`)) return null;
  const compiled = assetPath(`lib/compiled${path.slice(directory.length)}c`);
  return existsSync(compiled) ? readFileSync(compiled) : null;
}

/** The script that a Ractor's worker thread runs. */
export function ractorWorkerPath(): string {
  return assetPath("ractor-worker.cjs");
}

export function readPrismWasm(name: "prism" | "prism-library" = "prism"): Uint8Array<ArrayBuffer> {
  return readFileSync(assetPath(`${name}.wasm`));
}

/** The prelude's compiled methods, as one line of JSON each. */
export function readPreludeSequences(): string {
  return readFileSync(assetPath("prelude.jsonl"), "latin1");
}

/** Loads one of the bundles that are kept apart so that start-up does not read them. */
export function loadBundle(name: string): unknown {
  const path = assetPath(name);
  return process.getBuiltinModule("node:module").createRequire(path)(path);
}

export function readAsset(name: string): string {
  return readFileSync(assetPath(name), "utf8");
}
