import type { Spot } from "../bytecode/instruction.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import type { Source } from "../syntax/source.ts";

export function spotOf(source: Source, node: Node, role: "read" | "operator" | "write"): Spot | null {
  return null;
}
