import type { Range, Spot } from "../bytecode/instruction.ts";
import { CallNodeFlag } from "../syntax/flags.ts";
import type { CallNode, ConstantPathNode, Node } from "../syntax/generated/nodes.ts";
import type { Source } from "../syntax/source.ts";

// What error_highlight underlines: the name for a NameError, and the arguments for a TypeError or an ArgumentError.

/** Which of the calls that an assignment such as `a.b += c` makes. */
export type Role = "read" | "operator" | "write";

const NAME = /[\w\x80-\xff]+[?!]?|!=|!~|<=>|===?|=~|<<|>>|[<>]=|\*\*|./y;

class Spotter {
  private readonly source: Source;

  constructor(source: Source) {
    this.source = source;
  }

  spot(node: Node, role: Role): Spot | null {
    const value: Range | null = "value" in node && "binaryOperator" in node ? [node.value.start, node.value.end] : null;
    const operator = (): Range | null =>
      "binaryOperator" in node
        ? [node.binaryOperatorStart, node.binaryOperatorStart + node.binaryOperator.length]
        : null;
    switch (node.type) {
      case "Call":
        return this.call(node);
      case "ConstantRead":
        return { name: [node.start, node.end] };
      case "ConstantPath":
        return { name: this.constant(node), constants: this.constants(node) };
      case "LocalVariableOperatorWrite":
      case "ConstantPathOperatorWrite":
        return { name: operator()!, arguments: value };
      case "CallOperatorWrite": {
        const attribute = this.message(node.callOperatorStart, node.messageStart!);
        return { name: role === "operator" ? operator()! : this.assigned(attribute, role), arguments: value };
      }
      case "IndexOperatorWrite": {
        const element: Range = [node.openingStart, node.closingStart + 1];
        const name = role === "operator" ? operator()! : this.assigned(element, role);
        return { name, arguments: [node.args?.start ?? node.closingStart, node.value.end] };
      }
      case "Def":
        return { name: this.message(node.operatorStart, node.nameStart, /[^\s(;]+/y) };
      case "Lambda":
        return { name: [node.operatorStart, node.operatorStart + "->".length] };
      case "Block":
        return { name: this.message(null, node.openingStart) };
      default:
        return null;
    }
  }

  /** Where a pattern that matches at `start` ends. */
  private endOf(pattern: RegExp, start: number): number {
    const line = this.source.slice(start, this.source.lineStart(this.source.lineAt(start) + 1)).toString("latin1");
    pattern.lastIndex = 0;
    return start + (pattern.exec(line)?.[0].length ?? 0);
  }

  /** A name, with the dot before it if that is on the same line. */
  private message(dot: number | null, start: number, pattern = NAME): Range {
    const hasDot = dot !== null && this.source.lineAt(dot) === this.source.lineAt(start);
    return [hasDot ? dot : start, this.endOf(pattern, start)];
  }

  private assigned([start, end]: Range, role: Role): Range {
    return [start, role === "write" ? this.endOf(/[^=]*=/y, end) : end];
  }

  private call({ messageStart, callOperatorStart, openingStart, closingStart, args, flags }: CallNode): Spot | null {
    if (messageStart === null) return null;
    const isElement = openingStart === messageStart && closingStart !== null;
    const name: Range = isElement ? [messageStart, closingStart + 1] : this.message(callOperatorStart, messageStart);
    const writes = (flags & CallNodeFlag.ATTRIBUTE_WRITE) !== 0;
    const first = isElement && writes && args?.args.length === 1 ? messageStart + 1 : args?.start;
    return { name: this.assigned(name, writes ? "write" : "read"), arguments: args && [first!, args.end] };
  }

  private constant({ delimiterStart, nameStart }: ConstantPathNode): Range {
    return this.message(delimiterStart, nameStart);
  }

  private constants(last: ConstantPathNode): Spot["constants"] {
    const constants: [string, Range][] = [];
    let node: Node | null = last;
    for (; node?.type === "ConstantPath"; node = node.parent) constants.push([node.name!, this.constant(node)]);
    if (node?.type === "ConstantRead") constants.push([node.name, [node.start, node.end]]);
    return constants;
  }
}

export function spotOf(source: Source, node: Node, role: Role): Spot | null {
  return new Spotter(source).spot(node, role);
}
