import type { Listing } from "../../jit/observer.ts";
import { RModule } from "../../object/module.ts";
import { UNWIND } from "../../object/result.ts";
import { Shape } from "../../object/shape.ts";
import { RSymbol } from "../../object/symbol.ts";
import { labelOf } from "../../vm/backtrace.ts";
import { CallSite } from "../../vm/call-site.ts";
import { Code } from "../../vm/code.ts";
import type { Op } from "../../vm/op.ts";

/** A comment stays one line, whatever a Ruby program put in its names. */
function comment(text: string): string {
  return `// ${text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "?")}`;
}

function noteOn({ instruction, owner, site }: Op, level: number): string {
  const { sequence } = owner;
  const operand = site?.name ?? ("name" in instruction ? instruction.name : "");
  const place = `${level === 0 ? "" : `${labelOf(owner)}, `}line ${instruction.line}`;
  return comment(`${sequence.instructions.indexOf(instruction)}: ${instruction.op} ${operand} (${place})`);
}

function nameOf(constant: unknown): string {
  if (constant === UNWIND) return "UNWIND";
  if (constant instanceof Shape) return `shape_${constant.klass.name ?? "anonymous"}`;
  if (constant instanceof Code) return `code_${labelOf(constant)}`;
  if (constant instanceof CallSite) return `site_${constant.name}`;
  if (constant instanceof RSymbol) return `symbol_${constant.name}`;
  if (constant instanceof RModule) return constant.name ?? "module";
  if (typeof constant === "function") return constant.name;
  return typeof constant === "object" ? constant!.constructor.name : typeof constant;
}

function indented(source: string): string {
  let level = 0;
  const lines = source.split("\n").map((line) => line.trim());
  return lines
    .filter((line) => line !== "")
    .map((line) => {
      const code = line.startsWith("//") ? "" : line;
      const shown = "  ".repeat(level - Number(code.startsWith("}"))) + line;
      level += code.split("{").length - code.split("}").length;
      return shown;
    })
    .join("\n");
}

/** Compiled code with its instructions as comments, and with each constant's name saying what it is. */
export function readableSource(title: string, listing: Listing): string {
  const named = listing
    .annotated(noteOn)
    .replace(/\/\/.*|\bk(\d+)\b/g, (text, index?: string) =>
      index === undefined ? text : `${nameOf(listing.constants[Number(index)]).replace(/\W+/g, "_")}$${index}`,
    );
  return `${comment(title)}\n${indented(named)}\n`;
}
