import type { Document } from "yaml";
import { loadYaml } from "../../host/yaml.ts";

// libyaml lets brackets and quotes run on over lines of any indentation, and files rely on it. YAML 1.2 does not.

/** How far the bracketed or quoted node at the start of `text` runs, or zero if it is never closed. */
function extent(text: string): number {
  const { CST, Lexer } = loadYaml();
  let depth = 0;
  let length = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === CST.FLOW_END) break;
    if (token === CST.DOCUMENT || token === CST.SCALAR) continue;
    length += token.length;
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    if (depth === 0) return length;
  }
  return 0;
}

/** The text with such lines indented, which changes no value. */
export function indentContinuations(text: string, documents: readonly Document[]): string {
  let result = "";
  let copied = 0;
  for (const document of documents) {
    loadYaml().visit(document, {
      Value(_, { range }) {
        const start = range![0];
        if (start < copied || !/^["'[{]/.test(text[start] ?? "")) return;
        const end = start + extent(text.slice(start));
        if (end <= range![1]) return;
        const margin = " ".repeat(start - text.lastIndexOf("\n", start));
        result += text.slice(copied, start) + text.slice(start, end).replaceAll("\n", `\n${margin}`);
        copied = end;
      },
    });
  }
  return result + text.slice(copied);
}
