import { ShareableFlag } from "../syntax/flags.ts";
import type {
  CallNode,
  MatchWriteNode,
  MultiWriteNode,
  Node,
  ShareableConstantNode,
} from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { compileValue } from "./expression.ts";
import { putLiteral, staticLiteral, text } from "./literal.ts";
import { methodPlace, type Place, placeOf } from "./place.ts";
import type { Scope } from "./scope.ts";
import { send, sendTopToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

type Assignment = Exclude<Extract<Node, { type: `${string}Write` }>, MultiWriteNode | MatchWriteNode>;

/** The branch that keeps the old value: `branchif` for `||=` and `branchunless` for `&&=`. */
type KeepsOld = "branchif" | "branchunless" | null;

/** `pushValue` runs with the place's operands on top of the stack. */
function assign(scope: Scope, place: Place, keepsOld: KeepsOld, used: boolean, pushValue: () => void): void {
  const [skipped, kept, done] = [new Label(), new Label(), new Label()];
  // The result needs a slot beneath the operands.
  if (used && place.pushOperands) scope.emit("putnil");
  const base = scope.depth;
  place.pushOperands?.(skipped);
  const operands = scope.depth - base;
  if (keepsOld) branchOnOldValue(scope, place, keepsOld, used, kept);
  pushValue();
  if (used && operands > 0) scope.emit("setn", { offset: operands + 1 });
  else if (used) scope.emit("dup");
  place.write();
  if (keepsOld) {
    scope.jump(done);
    scope.place(kept);
    if (!used) scope.drop(operands);
    else if (operands > 0) scope.dropBeneath(operands + 1);
  }
  if (skipped.branches.length > 0) {
    scope.jump(done);
    scope.place(skipped);
    scope.emit("pop");
  }
  scope.place(done);
}

function branchOnOldValue(scope: Scope, place: Place, op: NonNullable<KeepsOld>, used: boolean, kept: Label): void {
  const missing = new Label();
  if (op === "branchif" && place.testDefined) {
    place.testDefined();
    scope.branch("branchunless", missing);
  }
  place.read();
  if (used) scope.emit("dup");
  scope.branch(op, kept);
  if (used) scope.emit("pop");
  scope.place(missing);
}

function keepsOld({ type }: Assignment): KeepsOld {
  if (type.endsWith("OrWrite")) return "branchif";
  return type.endsWith("AndWrite") ? "branchunless" : null;
}

function pushNewValue(scope: Scope, node: Assignment, place: Place): void {
  if (!("binaryOperator" in node)) return compileValue(scope, node.value);
  place.read();
  compileValue(scope, node.value);
  send(scope, node.binaryOperator, 1);
}

export function compileAssignment(scope: Scope, node: Assignment, used: boolean): void {
  const place = placeOf(scope, node);
  assign(scope, place, keepsOld(node), used, () => pushNewValue(scope, node, place));
}

/** `a.b = c` and `a[b] = c`, whose value is `c` whatever the method returns. */
export function compileAttributeAssignment(scope: Scope, node: CallNode, used: boolean): void {
  const { args } = node.args!;
  const place = methodPlace(scope, node, "", node.name, args.slice(0, -1));
  assign(scope, place, null, used, () => compileValue(scope, args.at(-1)!));
}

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
  const place = placeOf(scope, node);
  const constant = "name" in node ? node.name : scope.file.source.slice(node.target.start, node.target.end).toString();
  assign(scope, place, keepsOld(node), used, () => {
    const isLiteral = flags & ShareableFlag.LITERAL;
    if (isLiteral && !("binaryOperator" in node)) return pushShareableLiteral(scope, node.value, constant);
    pushNewValue(scope, node, place);
    if (isLiteral) ensureShareable(scope, constant);
    else sendTopToCore(scope, flags & ShareableFlag.COPY ? "core#make_shareable_copy" : "core#make_shareable");
  });
}
