// npm runs this after `npm ci`, before `npm pack`, and when it installs from a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install leaves out the tools that the build needs, and passes its own settings on to nested commands.
const env = { ...process.env, npm_config_global: "false", npm_config_location: "project", npm_config_dry_run: "false" };
const options = { env, stdio: ["ignore", 2, 2] };
if (!existsSync("node_modules/tsx")) execSync("npm ci --include=dev --ignore-scripts --prefix .", options);
execSync("node node_modules/tsx/dist/cli.mjs scripts/build.ts", options);
