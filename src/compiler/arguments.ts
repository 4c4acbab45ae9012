import { type CallData, CallFlag } from "../bytecode/instruction.ts";
import type { BlockArgumentNode, Node } from "../syntax/generated/nodes.ts";
import { compileArray, compileHash, pushSplatOperand } from "./collection.ts";
import { compileValue, isInert } from "./expression.ts";
import { putLiteral, symbol, symbolName } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { sendTopToCore } from "./send.ts";

/** What a call needs to know about the arguments on the stack. */
export type ArgumentShape = Omit<CallData, "name">;

/** More arguments than this travel in an Array or a Hash, since a JavaScript call takes only so many. */
const MAX_STACK_ARGUMENTS = 255;

const NO_ARGUMENTS: ArgumentShape = { argc: 0, flags: 0, keywords: [] };

function combined(left: ArgumentShape, argc: number, flags: number, keywords = left.keywords): ArgumentShape {
  return { argc: left.argc + argc, flags: left.flags | flags, keywords };
}

/** With `ownsSplat`, the Array of a splat is a new one, which later code can neither see nor change. */
export function pushPositional(scope: Scope, nodes: readonly Node[], ownsSplat: boolean): ArgumentShape {
  const firstSplat = nodes.length > MAX_STACK_ARGUMENTS ? 0 : nodes.findIndex(({ type }) => type === "Splat");
  const plain = firstSplat < 0 ? nodes.length : firstSplat;
  for (let index = 0; index < plain; index++) compileValue(scope, nodes[index]);
  if (firstSplat < 0) return combined(NO_ARGUMENTS, plain, 0);
  const first = nodes[firstSplat];
  if (first.type === "Splat" && firstSplat === nodes.length - 1) {
    pushSplatOperand(scope, first);
    scope.emit("splatarray", { copy: ownsSplat });
  } else {
    compileArray(scope, nodes.slice(firstSplat));
  }
  return combined(NO_ARGUMENTS, plain + 1, CallFlag.ARGS_SPLAT);
}

function distinctKeywords(scope: Scope, elements: readonly Node[]): string[] | null {
  const names = new Set<string>();
  for (const element of elements) {
    if (element.type === "Assoc" && element.key.type === "Symbol") names.add(symbolName(scope, element.key));
  }
  return names.size === elements.length && names.size <= MAX_STACK_ARGUMENTS ? [...names] : null;
}

function pushKeywords(
  scope: Scope,
  before: ArgumentShape,
  elements: readonly Node[],
  mayChange: boolean,
): ArgumentShape {
  const keywords = before.flags & CallFlag.ARGS_SPLAT ? null : distinctKeywords(scope, elements);
  const [first] = elements;
  if (keywords) {
    for (const element of elements) if (element.type === "Assoc") compileValue(scope, element.value);
    return combined(before, keywords.length, 0, keywords);
  }
  if (elements.length === 1 && first.type === "AssocSplat" && !mayChange) {
    pushSplatOperand(scope, first);
  } else {
    compileHash(scope, elements);
  }
  return combined(before, 1, CallFlag.KW_SPLAT);
}

function isHarmless(node: Node | null): boolean {
  if (node?.type === "Assoc") return isInert(node.key) && isInert(node.value);
  if (node?.type === "AssocSplat") return isHarmless(node.value);
  return node === null || isInert(node);
}

/** `...` stands for `*, **, &`. */
function pushForwarded(scope: Scope, leading: readonly Node[]): ArgumentShape {
  const { start, end } = leading.at(-1)!;
  const rest: Node = { type: "Splat", start, end, flags: 0, operatorStart: start, expression: null };
  const shape = pushPositional(scope, leading.with(-1, rest), false);
  scope.emit("getlocal", scope.resolve("**"));
  scope.emit("getlocal", scope.resolve("&"));
  return combined(shape, 1, CallFlag.KW_SPLAT | CallFlag.ARGS_BLOCKARG);
}

export function pushArguments(scope: Scope, nodes: readonly Node[], block: BlockArgumentNode | null): ArgumentShape {
  const last = nodes.at(-1);
  if (last?.type === "ForwardingArguments") return pushForwarded(scope, nodes);
  const blockMayChange = !isHarmless(block?.expression ?? null);
  let shape: ArgumentShape;
  if (last?.type === "KeywordHash") {
    shape = pushPositional(scope, nodes.slice(0, -1), blockMayChange || !last.elements.every(isHarmless));
    shape = pushKeywords(scope, shape, last.elements, blockMayChange);
  } else {
    shape = pushPositional(scope, nodes, blockMayChange);
  }
  if (!block) return shape;
  if (block.expression) compileValue(scope, block.expression);
  else scope.emit("getlocal", scope.resolve("&"));
  return combined(shape, 0, CallFlag.ARGS_BLOCKARG);
}

/** Pushes the current values of the method's parameters, for a bare `super`. */
export function pushOwnParameters(scope: Scope): ArgumentShape {
  if (scope.home.kind !== "method") return NO_ARGUMENTS;
  const { lead, optional, rest, post, keywords, keywordRest } = scope.home.parameters;
  const level = scope.homeLevel;
  let index = 0;
  const pushNext = (count: number): void => {
    while (count-- > 0) scope.emit("getlocal", { index: index++, level });
  };
  pushNext(lead + optional);
  if (rest) {
    pushNext(1);
    scope.emit("splatarray", { copy: post > 0 });
  }
  pushNext(post);
  if (rest && post > 0) scope.emit("pushtoarray", { count: post });
  const shape = combined(NO_ARGUMENTS, lead + optional + (rest ? 1 : post), rest ? CallFlag.ARGS_SPLAT : 0);
  if (keywordRest !== "collected" && (!rest || keywords.length === 0)) {
    pushNext(keywords.length);
    return combined(shape, keywords.length, 0, keywords);
  }
  scope.emit("newhash", { count: 0 });
  if (keywordRest === "collected") {
    sendTopToCore(scope, "core#hash_merge_kwd", () =>
      scope.emit("getlocal", { index: index + keywords.length, level }),
    );
  }
  for (const keyword of keywords) {
    sendTopToCore(scope, "core#hash_merge_ptr", () => {
      putLiteral(scope, symbol(keyword));
      pushNext(1);
    });
  }
  return combined(shape, 1, CallFlag.KW_SPLAT);
}
