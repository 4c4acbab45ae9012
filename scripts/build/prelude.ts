import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compilePrelude } from "../../src/compiler/prelude.ts";
import { DIST, filesUnder, ROOT } from "../paths.ts";
import { asAscii } from "./ascii.ts";

export const PRELUDE_MODULE = "rutile:prelude";

/**
 * Compiles every Ruby file of `src/core`, and gives the source of the virtual module that declares them.
 * The sequences go in a file of their own: as literals, V8 would copy and hash each one at every start.
 */
export function writePrelude(): string {
  const core = join(ROOT, "src/core");
  const modules = filesUnder(core, ".rb").flatMap((path) =>
    compilePrelude(readFileSync(join(core, path)), `src/core/${path}`),
  );
  let sequences = "";
  const declarations = modules.map(({ methods, ...module }) => {
    const sources = methods.map(({ sequence, ...method }) => {
      const start = sequences.length;
      sequences += `${asAscii(sequence)}\n`;
      return `${JSON.stringify(method).slice(0, -1)}, sequence: sequences.slice(${start}, ${sequences.length}) }`;
    });
    return `${JSON.stringify(module).slice(0, -1)}, methods: [${sources.join(", ")}] }`;
  });
  writeFileSync(join(DIST, "prelude.jsonl"), sequences);
  return `import { readPreludeSequences } from ${JSON.stringify(join(ROOT, "src/host/assets.ts"))};
const sequences = readPreludeSequences();
export default [${declarations.join(", ")}];`;
}
