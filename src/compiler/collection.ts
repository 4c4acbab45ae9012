import type { Literal } from "../bytecode/literal.ts";
import { RangeFlag } from "../syntax/flags.ts";
import type { AssocNode, AssocSplatNode, Node, RangeNode, SplatNode } from "../syntax/generated/nodes.ts";
import { compileNode, compileValue } from "./expression.ts";
import { putLiteral, staticLiteral, stringLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { sendToCore, sendTopToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** A long literal is built in parts, so that the stack stays shallow. */
const MAX_PENDING_VALUES = 256;
/** Within an Array that is not all constants, a run of this many is copied at once. */
const MIN_CONSTANT_RUN = 64;

function constantElement(scope: Scope, node: Node): Literal | undefined {
  return node.type === "Range" ? undefined : staticLiteral(scope, node);
}

function constantsFrom(scope: Scope, elements: readonly Node[], start: number): Literal[] {
  const values: Literal[] = [];
  for (let index = start; index < elements.length; index++) {
    const value = constantElement(scope, elements[index]);
    if (value === undefined) break;
    values.push(value);
  }
  return values;
}

/** Pushes what follows a `*` or `**`, which is the anonymous parameter if nothing does. */
export function pushSplatOperand(scope: Scope, node: SplatNode | AssocSplatNode): void {
  const operand = node.type === "Splat" ? node.expression : node.value;
  if (operand) compileValue(scope, operand);
  else scope.emit("getlocal", scope.resolve(node.type === "Splat" ? "*" : "**"));
}

export function isConstantArray(scope: Scope, elements: readonly Node[]): boolean {
  return constantsFrom(scope, elements, 0).length === elements.length;
}

/** Pushes a new Array of the elements, which may include splats. */
export function compileArray(scope: Scope, elements: readonly Node[]): void {
  let started = false;
  let pending = 0;
  const flush = (): void => {
    if (!started) scope.emit("newarray", { count: pending });
    else if (pending > 0) scope.emit("pushtoarray", { count: pending });
    started = true;
    pending = 0;
  };
  for (let index = 0, scanned = 0; index < elements.length; index++) {
    const element = elements[index];
    const values = index < scanned ? [] : constantsFrom(scope, elements, index);
    scanned = Math.max(scanned, index + values.length);
    if (values.length === elements.length || values.length >= MIN_CONSTANT_RUN) {
      if (index > 0) flush();
      scope.emit("duparray", { values });
      if (index > 0) scope.emit("concattoarray");
      started = true;
      index += values.length - 1;
    } else if (element.type === "Splat") {
      if (index > 0) flush();
      pushSplatOperand(scope, element);
      if (index > 0) scope.emit("concattoarray");
      else scope.emit("splatarray", { copy: true });
      started = true;
    } else if (element.type === "KeywordHash") {
      flush();
      compileValue(scope, element);
      if (element.elements.some(({ type }) => type === "AssocSplat")) scope.emit("pushtoarraykwsplat");
      else pending++;
    } else {
      compileValue(scope, element);
      if (++pending === MAX_PENDING_VALUES) flush();
    }
  }
  flush();
}

function leadingConstantPairs(scope: Scope, elements: readonly Node[]): Literal[] {
  const pairs: Literal[] = [];
  for (const element of elements) {
    if (element.type !== "Assoc") break;
    const key = element.key.type === "String" ? stringLiteral(scope, element.key) : constantElement(scope, element.key);
    const value = key === undefined ? undefined : constantElement(scope, element.value);
    if (key === undefined || value === undefined) break;
    pairs.push(key, value);
  }
  return pairs;
}

/** `**{}` or `**nil` */
export function isEmptySplat({ value }: AssocSplatNode): boolean {
  return value?.type === "Nil" || (value?.type === "Hash" && value.elements.length === 0);
}

/** Pushes a new Hash of the pairs and double splats. */
export function compileHash(scope: Scope, all: readonly Node[]): void {
  const elements = all.filter((element) => element.type !== "AssocSplat" || !isEmptySplat(element));
  const pairs = leadingConstantPairs(scope, elements);
  let next = pairs.length / 2;
  const pushPairs = (): number => {
    let count = 0;
    for (; count < MAX_PENDING_VALUES && elements[next]?.type === "Assoc"; count += 2) {
      const { key, value } = elements[next++] as AssocNode;
      compileReadOnlyValue(scope, key);
      compileValue(scope, value);
    }
    return count;
  };
  const [first] = elements;
  if (pairs.length > 0) scope.emit("duphash", { pairs });
  else if (first?.type !== "AssocSplat") scope.emit("newhash", { count: pushPairs() });
  else {
    sendToCore(scope, "core#hash_merge_kwd", () => {
      scope.emit("newhash", { count: 0 });
      pushSplatOperand(scope, first);
    });
    next++;
  }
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

/** A Hash that nothing uses is not built. */
export function evaluateHashParts(scope: Scope, elements: readonly Node[]): void {
  for (const element of elements as (AssocNode | AssocSplatNode)[]) {
    if (element.type === "Assoc") compileNode(scope, element.key, false);
    compileNode(scope, element.value, false);
  }
}

export function compileRange(scope: Scope, node: RangeNode, used: boolean): void {
  const literal = staticLiteral(scope, node);
  if (literal !== undefined) return used ? putLiteral(scope, literal) : undefined;
  for (const bound of [node.left, node.right]) compileNode(scope, bound, used);
  if (used) scope.emit("newrange", { flags: Number((node.flags & RangeFlag.EXCLUDE_END) !== 0) });
}
