import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readPrismWasm } from "../../src/host/assets.ts";
import { STACK_FLAG } from "../../src/host/stack.ts";
import { DIST, ROOT, RUBY_ENVIRONMENT } from "../paths.ts";
import { asAscii } from "./ascii.ts";
import { bundle } from "./bundle.ts";
import type { BuiltPrelude } from "./prelude.ts";

/** The command, an embedded VM and the workers share one bundle. */
const ENTRY_POINTS = {
  "src/cli/main.ts": "{ main }",
  "workers/ractor.ts": "* as worker",
  "workers/explore.ts": "* as exploreWorker",
  "workers/guest.ts": "{ serveHost }",
};

/**
 * The command's first lines, for what only Node's own command line can set.
 *
 * - V8 has four background threads by default. On fewer cores they take turns from the program, so Node is asked to size the pool.
 * - V8 reads the stack's size once. The flag then gets its default back, or V8 would refuse all cached code.
 * - Node 20 spends 30 ms reading extra certificates that rutile never uses, so that variable goes round it under another name.
 * - The second `env` is for package managers' shims, which take the word after `-S` for the program.
 */
function commandHeader(): string {
  const [defaultStack] = /--stack-size=\d+/.exec(
    execFileSync(process.execPath, ["--v8-options"], { encoding: "utf8" }),
  )!;
  return `#!/usr/bin/env -S env -u NODE_EXTRA_CA_CERTS _RUTILE_CA=\${NODE_EXTRA_CA_CERTS} node --v8-pool-size=0 ${STACK_FLAG}
"use strict";
require("node:v8").setFlagsFromString("${defaultStack}");
if (process.env._RUTILE_CA) process.env.NODE_EXTRA_CA_CERTS = process.env._RUTILE_CA;
delete process.env._RUTILE_CA;
`;
}

const WARM_UP = join(import.meta.dirname, "warm-up.rb");

/** Code that defines `script` and `runtime`. V8 checks only a cache's source length, so its name holds a hash. */
function loader(cacheName: string): string {
  return `"use strict";
const { readFileSync } = require("node:fs");
const filename = __dirname + "/runtime.js";
let cachedData;
try {
  cachedData = readFileSync(__dirname + "/${cacheName}");
} catch {}
const script = new (require("node:vm").Script)(readFileSync(filename, "latin1"), { filename, cachedData });
const runtime = {};
script.runInThisContext()(runtime, require, __dirname);
`;
}

function saver(cacheName: string): string {
  return `require("node:fs").writeFileSync(__dirname + "/${cacheName}", script.createCachedData())`;
}

function writeRactorWorker(cacheName: string, extra: string = ""): void {
  writeFileSync(
    join(DIST, "ractor-worker.cjs"),
    `${loader(cacheName)}${extra}module.exports = runtime.exports.worker;\n`,
  );
}

/**
 * Runs a typical program and then saves V8's bytecode, which by then covers the functions that were needed. A Ractor's
 * worker needs fewer and different ones, so it saves its own when the main thread tells it to.
 */
function writeCodeCaches(cacheName: string, workerCacheName: string): void {
  const path = join(DIST, "warm-up.cjs");
  const channel = `const channel = new BroadcastChannel("warm-up");\n`;
  const saveWorkers = `{ ${saver(workerCacheName)}; Atomics.store(saved, 0, 1); Atomics.notify(saved, 0); }`;
  writeRactorWorker(workerCacheName, `${channel}channel.onmessage = ({ data: saved }) => ${saveWorkers};\n`);
  const saveBoth = `{
    const saved = new Int32Array(new SharedArrayBuffer(4));
    channel.postMessage(saved);
    ${saver(cacheName)};
    Atomics.wait(saved, 0, 0, 10000);
  }`;
  // A cache that is made while a flag differs from its default is refused at every start.
  const keepFlags = `require("node:v8").setFlagsFromString = () => {};\n`;
  const onExit = `process.on("exit", () => ${saveBoth});\n`;
  writeFileSync(path, `${loader(cacheName)}${keepFlags}${channel}${onExit}runtime.exports.main();\n`);
  const cache = join(DIST, "warm-up-cache");
  const run = spawnSync(process.execPath, [path, "--ractor-workers=1", WARM_UP], {
    env: { ...RUBY_ENVIRONMENT, RUTILE_CACHE: cache },
    encoding: "utf8",
    timeout: 60_000,
  });
  for (const scratch of [path, cache]) rmSync(scratch, { recursive: true, force: true });
  if (run.status !== 0) console.warn(`The warm-up program failed, so start-up may be slower.\n${run.stderr}`);
}

export async function writeCommand(prelude: BuiltPrelude, warmUp: boolean): Promise<void> {
  const entries = Object.entries(ENTRY_POINTS).filter(([path]) => existsSync(join(ROOT, path)));
  const code = await bundle(prelude.source, {
    stdin: {
      contents: entries.map(([path, names]) => `export ${names} from "./${path}";`).join("\n"),
      resolveDir: ROOT,
    },
    format: "cjs",
    // A vm.Script cannot use `import()`, so it becomes a lazy `require`.
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "BUNDLE_DIRECTORY" },
  });
  const build = createHash("sha256").update(code).update(readPrismWasm()).digest("hex").slice(0, 12);
  const source = `(function (module, require, BUNDLE_DIRECTORY) { "use strict"; const BUILD_ID = "${build}"; ${asAscii(code)}})`;
  const cacheName = `runtime-${build}.cache`;
  const workerCacheName = `worker-${build}.cache`;
  for (const name of readdirSync(DIST))
    if (name.endsWith(".cache") && (warmUp || !name.includes(build))) rmSync(join(DIST, name));
  const load = loader(cacheName);
  writeFileSync(join(DIST, "runtime.js"), source);
  writeFileSync(join(DIST, "prelude.jsonl"), prelude.sequences);
  // Without this, Node would take the command for an ES module, which starts more slowly.
  writeFileSync(join(DIST, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(join(DIST, "rutile"), `${commandHeader()}${load}runtime.exports.main();\n`, { mode: 0o755 });
  writeFileSync(join(DIST, "guest-worker.cjs"), `${load}runtime.exports.serveHost();\n`);
  writeFileSync(join(DIST, "explore-worker.cjs"), `${load}module.exports = runtime.exports.exploreWorker;\n`);
  if (warmUp) writeCodeCaches(cacheName, workerCacheName);
  writeRactorWorker(workerCacheName);
}
