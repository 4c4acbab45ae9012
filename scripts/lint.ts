// The rules of this project that oxlint does not have.
import { join } from "node:path";
import { droppedTasks } from "./lint/dropped-tasks.ts";
import { importsAgainstTheGrain } from "./lint/import-direction.ts";
import { Module } from "./lint/module.ts";
import { filesUnder, ROOT } from "./paths.ts";

const modules = filesUnder(join(ROOT, "src"), ".ts").map((path) => new Module(`src/${path}`));
const problems = [...modules.flatMap(importsAgainstTheGrain), ...droppedTasks(modules)];
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
