import { ShareableFlag } from "../syntax/flags.ts";
import type { Node, ShareableConstantNode } from "../syntax/generated/nodes.ts";
import { type Assignment, compileAssignment } from "./assignment.ts";
import { compileValue } from "./expression.ts";
import { putLiteral, staticLiteral, text } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { sendTopToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** Under `shareable_constant_value: literal`, literals are frozen and anything else must be shareable already. */
function pushShareableLiteral(scope: Scope, node: Node, constant: string): void {
  if (node.type === "String" || staticLiteral(scope, node) !== undefined) return compileReadOnlyValue(scope, node);
  if (node.type === "Array" && node.elements.every(({ type }) => type !== "Splat")) {
    for (const element of node.elements) pushShareableLiteral(scope, element, constant);
    scope.emit("newarray", { count: node.elements.length });
  } else if (node.type === "Hash" && node.elements.every((element) => element.type === "Assoc")) {
    for (const part of node.elements.flatMap(({ key, value }) => [key, value]))
      pushShareableLiteral(scope, part, constant);
    scope.emit("newhash", { count: node.elements.length * 2 });
  } else {
    compileValue(scope, node);
    if (node.type !== "InterpolatedString" && node.type !== "SourceFile") return ensureShareable(scope, constant);
  }
  sendTopToCore(scope, "core#make_shareable");
}

function ensureShareable(scope: Scope, constant: string): void {
  sendTopToCore(scope, "core#ensure_shareable", () => putLiteral(scope, text(constant)));
}

export function compileShareableConstant(scope: Scope, { write, flags }: ShareableConstantNode, used: boolean): void {
  const node = write as Extract<Assignment, { type: `Constant${string}` }>;
  const constant = "name" in node ? node.name : scope.file.source.slice(node.target.start, node.target.end).toString();
  compileAssignment(scope, node, used, (pushNewValue) => {
    const isLiteral = flags & ShareableFlag.LITERAL;
    if (isLiteral && !("binaryOperator" in node)) return pushShareableLiteral(scope, node.value, constant);
    pushNewValue();
    if (isLiteral) ensureShareable(scope, constant);
    else sendTopToCore(scope, flags & ShareableFlag.COPY ? "core#make_shareable_copy" : "core#make_shareable");
  });
}
