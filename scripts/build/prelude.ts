import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compilePrelude } from "../../src/compiler/prelude.ts";
import { filesUnder, ROOT } from "../paths.ts";

export const PRELUDE_MODULE = "rutile:prelude";

/** The JavaScript source of the virtual module that holds every Ruby file of `src/core`, compiled. */
export function preludeSource(): string {
  const core = join(ROOT, "src/core");
  const modules = filesUnder(core, ".rb").flatMap((path) =>
    compilePrelude(readFileSync(join(core, path)), `src/core/${path}`),
  );
  return `export default ${JSON.stringify(modules)};`;
}
