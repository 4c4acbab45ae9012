import { createRequire } from "node:module";
import { assetPath } from "./assets.ts";

/** The `yaml` package stays out of the bundle, as loading it would slow the start of every program. */
export function loadYaml(): typeof import("yaml") {
  return createRequire(assetPath("runtime.js"))("yaml") as typeof import("yaml");
}
