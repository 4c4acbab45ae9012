import { hash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Directory, File } from "@bjorn3/browser_wasi_shim";
import { standardLibraryDirectory } from "../../src/host/assets.ts";
import { CACHE, DIST, filesUnder, ROOT } from "../paths.ts";

const PACKAGE = join(ROOT, "node_modules/@ruby/4.0-wasm-wasi");
const EXTENSIONS = join(ROOT, "src/ext");
const TARGET = standardLibraryDirectory();
const STAMP = join(DIST, ".stdlib-stamp");

/** Tools that need CRuby's internals or its installation, and the wasm build's own glue. */
const LEFT_OUT =
  /^(rubygems|bundler|bundled_gems|irb|ripper|repl_type_completor|typeprof|rbconfig|js|ruby_vm)(\/|\.rb$)/;

const KEPT =
  /^(rubygems\/(dependency|deprecate|package\/tar_[a-z/]+|platform|requirement|text|version)|ripper\/filter)\.rb$/;

const PATCHES: Readonly<Record<string, readonly [before: string | RegExp, after: string]>> = {
  // These need a large library only now and then. Its constants are still there for programs that count on them.
  "net/http.rb": ["require 'resolv'", "autoload :Resolv, 'resolv'; autoload :SecureRandom, 'securerandom'"],
  "tmpdir.rb": ["require 'fileutils'", "autoload :FileUtils, 'fileutils'"],
  "minitest/assertions.rb": [
    'require "tempfile"',
    'autoload :Tempfile, "tempfile"; require "delegate"; require "tmpdir"',
  ],
  // Prism's library reaches its parser through our module in place of FFI, and our Ripper is built on it.
  "prism/lex_compat.rb": [/bom_flushed = .*/, "bom_flushed = true"],
  "prism/translation/ripper.rb": [/^require "ripper"$/m, ""],
  "prism/ffi.rb": [
    /^require "rbconfig"[^]*?^  private_constant :LibRubyParser$/m,
    'require "prism/wasm"\nmodule Prism',
  ],
  // Ruby added this guard after 4.0.0: an ERB that came from Marshal.load must not run, which `result` already checks.
  "erb.rb": [
    "def def_method(mod, methodname, fname='(ERB)')",
    '$&; raise ArgumentError, "not initialized" unless @_init.equal?(self.class.singleton_class)',
  ],
  // In 4.0.0 `ultra_safe` raises here, on every Ruby.
  "pstore.rb": ["Ractor.make_shareable(on_windows_proc) if defined?(Ractor)", ""],
  // Ruby changed this after 4.0.0: under a fiber scheduler too, only the caller of `timeout` may rescue its error.
  "timeout.rb": [
    "return scheduler.timeout_after(sec, klass || Error, message, &block)",
    "return klass ? scheduler.timeout_after(sec, klass, message, &block) : " +
      "Error.handle_timeout(message) { |exc| scheduler.timeout_after(sec, exc, message, &block) }",
  ],
};

/** Runs in the wasm build of CRuby, and copies every load path's Ruby files, the bundled gems' included. */
const COPY_LIBRARY = `
  require "fileutils"
  roots = Dir["/usr/local/lib/ruby/gems/*/gems/*/lib", "/usr/local/lib/ruby/4.0.0/wasm32-wasi", "/usr/local/lib/ruby/4.0.0"]
  roots.each do |root|
    Dir.glob("**/*.rb", base: root).grep_v(/^wasm32-wasi/).each do |path|
      FileUtils.mkdir_p(File.dirname("/out/#{path}"))
      File.binwrite("/out/#{path}", File.binread("#{root}/#{path}"))
    end
  end`;

function patched(path: string, bytes: Uint8Array): string {
  const original = Buffer.from(bytes).toString();
  const text = original.replace(...PATCHES[path]);
  if (text === original) throw new Error(`the patch for ${path} no longer applies`);
  return text;
}

function save(entry: Directory | File, root: string, path: string): void {
  if ("contents" in entry) {
    for (const [name, child] of entry.contents) save(child as Directory | File, root, join(path, name));
  } else if (!LEFT_OUT.test(path) || KEPT.test(path)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), Object.hasOwn(PATCHES, path) ? patched(path, entry.data) : entry.data);
  }
}

async function extract(destination: string): Promise<void> {
  const { ConsoleStdout, File, OpenFile, PreopenDirectory, WASI } = await import("@bjorn3/browser_wasi_shim");
  const { RubyVM } = await import("@ruby/wasm-wasi");
  const output = new PreopenDirectory("/out", new Map());
  const log = ConsoleStdout.lineBuffered(console.error);
  const wasip1 = new WASI([], [], [new OpenFile(new File([])), log, log, output], { debug: false });
  const { WebAssembly } = globalThis as unknown as { WebAssembly: { compile(bytes: Buffer): Promise<never> } };
  const module = await WebAssembly.compile(readFileSync(join(PACKAGE, "dist/ruby+stdlib.wasm")));
  const { vm } = await RubyVM.instantiateModule({ module, wasip1 });
  vm.eval(COPY_LIBRARY);
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(`${destination}-`);
  save(output.dir, staging, "");
  for (const name of ["LICENSE", "NOTICE"]) cpSync(join(PACKAGE, "dist", name), join(staging, name));
  if (existsSync(destination)) rmSync(staging, { recursive: true });
  else renameSync(staging, destination);
}

/** Puts Ruby's standard library in `dist`, with the files of each `src/ext/NAME/lib` over it. */
export async function writeStandardLibrary(): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8")) as { version: string };
  const edition = `${version}-${hash("sha256", `${LEFT_OUT} ${KEPT} ${JSON.stringify(PATCHES)}`).slice(0, 8)}`;
  const extracted = join(CACHE, `stdlib-${edition}`);
  if (!existsSync(extracted)) await extract(extracted);
  const overlay = filesUnder(EXTENSIONS, ".rb").filter((path) => path.includes("/lib/"));
  const wanted = [edition, ...overlay];
  const present = existsSync(STAMP) ? readFileSync(STAMP, "utf8").split("\n") : null;
  if (!existsSync(TARGET) || !present?.every((entry) => wanted.includes(entry))) {
    rmSync(TARGET, { recursive: true, force: true });
    mkdirSync(TARGET, { recursive: true });
    cpSync(extracted, TARGET, { recursive: true });
  }
  for (const path of overlay) cpSync(join(EXTENSIONS, path), join(TARGET, path.replace(/^.*?\/lib\//, "")));
  writeFileSync(STAMP, wanted.join("\n"));
}
