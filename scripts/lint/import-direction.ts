import type { Module } from "./module.ts";

const OBJECT = ["object", "bytecode", "regexp", "encoding"];
const VM = ["vm", ...OBJECT];
const SCHEDULER = ["scheduler", "host", ...VM];
const BUILTINS = ["core", "ext", "ractor", "jit", "compiler", "syntax", ...SCHEDULER];

/** What each folder of `src` may import besides itself. The entry points may import anything. */
const MAY_IMPORT: Record<string, readonly string[] | undefined> = {
  encoding: [],
  host: ["encoding"],
  regexp: ["encoding"],
  bytecode: ["encoding"],
  syntax: ["host", "encoding"],
  compiler: ["syntax", "bytecode", "encoding"],
  object: OBJECT,
  vm: VM,
  jit: VM,
  scheduler: SCHEDULER,
  ractor: SCHEDULER,
  core: BUILTINS,
  ext: BUILTINS,
  lab: BUILTINS,
  embed: ["cli", ...BUILTINS],
};

function folderOf(path: string): string {
  return path.split("/")[1];
}

export function importsAgainstTheGrain(module: Module): string[] {
  const folder = folderOf(module.path);
  const allowed = MAY_IMPORT[folder];
  if (!allowed) return [];
  return module.statements.flatMap((statement) => {
    if (!("source" in statement) || !statement.source) return [];
    const target = module.resolve(statement.source.value);
    const isAllowed = target.startsWith("src/")
      ? [folder, ...allowed].includes(folderOf(target))
      : folder === "host" || !target.startsWith("node:");
    return isAllowed ? [] : [module.problemAt(statement.start, `src/${folder} may not import ${target}`)];
  });
}
