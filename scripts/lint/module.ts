import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseAst } from "rolldown/parseAst";
import { ROOT } from "../paths.ts";

export type Statement = ReturnType<typeof parseAst>["body"][number];

/** A parsed TypeScript file. Paths are relative to the repository. */
export class Module {
  readonly path: string;
  readonly text: string;
  readonly statements: readonly Statement[];

  constructor(path: string) {
    this.path = path;
    this.text = readFileSync(join(ROOT, path), "utf8");
    this.statements = parseAst(this.text, { lang: "ts" }).body;
  }

  /** The file that an import names, or the package's name. */
  resolve(specifier: string): string {
    return specifier.startsWith(".") ? join(dirname(this.path), specifier) : specifier;
  }

  problemAt(offset: number, message: string): string {
    return `${this.path}:${this.text.slice(0, offset).split("\n").length}: ${message}`;
  }
}
