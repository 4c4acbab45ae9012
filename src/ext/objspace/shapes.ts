import { addressOf, moduleName } from "../../object/describe.ts";
import type { RClass } from "../../object/module.ts";
import type { Shape } from "../../object/shape.ts";

interface ShapeNode {
  readonly shape: Shape;
  readonly parent: Shape | null;
  /** The variable that it adds, or null for a root or a frozen shape. */
  readonly name: string | null;
  readonly depth: number;
  /** The lines of the tree to its left. */
  readonly branches: string;
}

/** Depth first, and without recursion, since a chain is as long as its object has variables. */
function* nodesOf(klass: RClass): Generator<ShapeNode> {
  const roots = klass.rootShapes.map((shape) => ({ shape, parent: null, name: null, depth: 0, branches: "" }));
  const pending: ShapeNode[] = roots.reverse();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    yield node;
    const { shape: parent, depth } = node;
    const above = node.branches.replace(/├─ $/, "│  ").replace(/└─ $/, "   ");
    const edges = parent.edges.reverse();
    edges.forEach(([name, shape], fromEnd) => {
      // An only child stays under its parent, or a long chain would run off the page.
      const branch = edges.length === 1 ? "" : fromEnd === 0 ? "└─ " : "├─ ";
      pending.push({ shape, parent, name, depth: depth + 1, branches: above + branch });
    });
  }
}

function describeNode({ shape, parent, name }: ShapeNode): string {
  const { id, klass, inlineSlots, count } = shape;
  if (parent === null) return `${moduleName(klass)} (shape ${id}, ${inlineSlots} inline slots)`;
  if (name === null) return `frozen (shape ${id})`;
  return `${name} (shape ${id}, ${count <= inlineSlots ? `slot ${count - 1}` : "spilled"})`;
}

export function drawShapeTree(klass: RClass): string {
  return Array.from(nodesOf(klass), (node) => `${node.branches}${describeNode(node)}\n`).join("");
}

/** With the field names of CRuby's `ObjectSpace.dump_shapes`. */
export function shapeRecords(klass: RClass): { readonly id: number }[] {
  return Array.from(nodesOf(klass), ({ shape, parent, name, depth }) => ({
    address: addressOf(shape),
    type: "SHAPE",
    id: shape.id,
    parent_id: parent?.id,
    depth,
    shape_type: parent === null ? "ROOT" : name === null ? "FROZEN" : "IVAR",
    edge_name: name ?? undefined,
    edges: shape.edges.length,
    class: addressOf(klass),
    inline_slots: shape.inlineSlots,
  }));
}
