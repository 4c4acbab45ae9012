import type { Literal } from "../bytecode/literal.ts";
import { RangeFlag } from "../syntax/flags.ts";
import type { AssocSplatNode, Node, RangeNode, SplatNode } from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { putLiteral, staticLiteral, stringLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { sendTopToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** A long literal is built in parts, so that the stack stays shallow. */
const MAX_PENDING_VALUES = 64;

function allStatic(nodes: readonly Node[], literalsOf: (node: Node) => (Literal | undefined)[]): Literal[] | null {
  const literals: Literal[] = [];
  for (const node of nodes) {
    for (const literal of literalsOf(node)) {
      if (literal === undefined) return null;
      literals.push(literal);
    }
  }
  return literals.length > 0 ? literals : null;
}

/** Pushes what follows a `*` or `**`, which is the anonymous parameter if nothing does. */
export function pushSplatOperand(scope: Scope, node: SplatNode | AssocSplatNode): void {
  const operand = node.type === "Splat" ? node.expression : node.value;
  if (operand) compileValue(scope, operand);
  else scope.emit("getlocal", scope.resolve(node.type === "Splat" ? "*" : "**"));
}

/** Pushes a new Array of the elements, which may include splats. */
export function compileArray(scope: Scope, elements: readonly Node[]): void {
  const values = allStatic(elements, (element) => [staticLiteral(scope, element)]);
  if (values) return scope.emit("duparray", { values });
  let started = false;
  let pending = 0;
  const flush = (): void => {
    if (!started) scope.emit("newarray", { count: pending });
    else if (pending > 0) scope.emit("pushtoarray", { count: pending });
    started = true;
    pending = 0;
  };
  elements.forEach((element, index) => {
    if (element.type === "Splat") {
      if (index > 0) flush();
      pushSplatOperand(scope, element);
      if (index > 0) scope.emit("concattoarray");
      else scope.emit("splatarray", { copy: true });
      started = true;
    } else if (element.type === "KeywordHash" && element.elements.every(({ type }) => type === "AssocSplat")) {
      flush();
      compileValue(scope, element);
      scope.emit("pushtoarraykwsplat");
    } else {
      compileValue(scope, element);
      if (++pending === MAX_PENDING_VALUES) flush();
    }
  });
  flush();
}

function staticPair(scope: Scope, element: Node): (Literal | undefined)[] {
  if (element.type !== "Assoc") return [undefined];
  const { key, value } = element;
  return [key.type === "String" ? stringLiteral(scope, key) : staticLiteral(scope, key), staticLiteral(scope, value)];
}

/** Pushes a new Hash of the pairs and double splats. */
export function compileHash(scope: Scope, elements: readonly Node[]): void {
  const pairs = allStatic(elements, (element) => staticPair(scope, element));
  if (pairs) return scope.emit("duphash", { pairs });
  let next = 0;
  const pushPairs = (): number => {
    let count = 0;
    for (let pair; count < MAX_PENDING_VALUES && (pair = elements[next])?.type === "Assoc"; next++, count += 2) {
      compileReadOnlyValue(scope, pair.key);
      compileValue(scope, pair.value);
    }
    return count;
  };
  scope.emit("newhash", { count: pushPairs() });
  while (next < elements.length) {
    const element = elements[next];
    if (element.type === "AssocSplat") {
      sendTopToCore(scope, "core#hash_merge_kwd", () => pushSplatOperand(scope, element));
      next++;
    } else {
      sendTopToCore(scope, "core#hash_merge_ptr", pushPairs);
    }
  }
}

export function compileRange(scope: Scope, node: RangeNode): void {
  const literal = staticLiteral(scope, node);
  if (literal !== undefined) return putLiteral(scope, literal);
  for (const bound of [node.left, node.right]) compileValue(scope, bound);
  scope.emit("newrange", { exclusive: (node.flags & RangeFlag.EXCLUDE_END) !== 0 });
}
