import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compilePrelude } from "../../src/compiler/prelude.ts";
import { filesUnder, ROOT } from "../paths.ts";
import { asAscii } from "./ascii.ts";

export const PRELUDE_MODULE = "rutile:prelude";

export interface BuiltPrelude {
  /** The source of the virtual module. */
  readonly source: string;
  /** For `prelude.jsonl`, which the module reads. As literals, V8 would copy and hash each one at every start. */
  readonly sequences: string;
}

/** Compiles every Ruby file of `src/core`. */
export function buildPrelude(): BuiltPrelude {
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
  const source = `import { readPreludeSequences } from ${JSON.stringify(join(ROOT, "src/host/assets.ts"))};
const sequences = readPreludeSequences();
export default [${declarations.join(", ")}];`;
  return { source, sequences };
}
