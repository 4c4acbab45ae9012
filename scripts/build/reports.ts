import { join } from "node:path";
import { build } from "esbuild";
import { DIST, ROOT } from "../paths.ts";

/** What the profiler loads once a recording ends, and the script and style that its HTML report embeds. */
export async function writeReports(): Promise<void> {
  const common = { absWorkingDir: ROOT, bundle: true, logLevel: "warning" } as const;
  await Promise.all([
    build({
      ...common,
      entryPoints: ["src/lab/reports.ts"],
      outfile: join(DIST, "reports.cjs"),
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
