import { build } from "esbuild";
import { DIST, ROOT } from "../paths.ts";

/** What the profiler and the explorer load on first use, and the script and style that an HTML report embeds. */
export async function writeReports(): Promise<void> {
  const common = { absWorkingDir: ROOT, bundle: true, logLevel: "warning" } as const;
  await Promise.all([
    build({
      ...common,
      entryPoints: [
        "src/bytecode/tools/bytecode-tools.ts",
        "src/syntax/tree/parse-tree.ts",
        "src/lab/reports.ts",
        "src/lab/explore/explorer.ts",
      ],
      entryNames: "[name]",
      outdir: DIST,
      outExtension: { ".js": ".cjs" },
      platform: "node",
      target: "node20.19",
      define: { BUNDLE_DIRECTORY: "__dirname", "import.meta.dirname": "__dirname" },
    }),
    build({
      ...common,
      entryPoints: ["src/lab/viewer/main.ts", "src/lab/viewer/style.css"],
      entryNames: "viewer",
      outdir: DIST,
      target: "es2023",
      minify: true,
    }),
  ]);
}
