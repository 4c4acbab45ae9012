import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { ROOT } from "../paths.ts";
import { PRELUDE_MODULE } from "./prelude.ts";

function preludePlugin(contents: string): Plugin {
  return {
    name: PRELUDE_MODULE,
    setup(builder): void {
      builder.onResolve({ filter: new RegExp(`^${PRELUDE_MODULE}$`) }, ({ path }) => ({ path, namespace: "virtual" }));
      builder.onLoad({ filter: /./, namespace: "virtual" }, () => ({ contents, resolveDir: ROOT }));
    },
  };
}

function declaredNames(source: string, keywords: string): string[] {
  return Array.from(source.matchAll(new RegExp(`^(?:export )?(?:${keywords}) ([\\w$]+)`, "gm")), (match) => match[1]);
}

/**
 * esbuild turns each top-level `const` and `class` into a `var`, which V8 will not fold into optimized code.
 * This turns them back, going by the source file that each section of the bundle names in its first line.
 */
function restoreConstants(bundled: string): string {
  const sections = bundled.split(/^(?=\/\/ \S+$)/m).map((section) => {
    const path = /^\/\/ ((?:src|workers)\/\S+\.ts)\n/.exec(section)?.[1];
    if (!path) return section;
    const source = readFileSync(join(ROOT, path), "utf8");
    const constants = declaredNames(source, "const|class|abstract class");
    const variables = declaredNames(source, "let");
    return section.replace(/^var ([\w$]+) = /gm, (declaration, name: string) => {
      // A name that clashes with another file's gets a number.
      const isFrom = (original: string): boolean =>
        name.startsWith(original) && /^\d*$/.test(name.slice(original.length));
      return constants.some(isFrom) && !variables.some(isFrom) ? `const ${name} = ` : declaration;
    });
  });
  return sections.join("");
}

export async function bundle(prelude: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    write: false,
    platform: "node",
    target: "node20.19",
    // Otherwise a literal with `\p` becomes a call of RegExp, which parses it each time.
    supported: { "regexp-unicode-property-escapes": true },
    external: ["piscina", "comlink"],
    logLevel: "warning",
    plugins: [preludePlugin(prelude)],
    ...options,
  });
  return restoreConstants(outputFiles![0].text);
}
