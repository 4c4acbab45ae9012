import { isForwarder, keywordBitsIndex } from "../bytecode/bytecode.ts";
import { type CallData, CallFlag } from "../bytecode/instruction.ts";
import type { AssocNode, BlockArgumentNode, Node } from "../syntax/generated/nodes.ts";
import { compileArray, compileHash, isEmptySplat, pushSplatOperand } from "./collection.ts";
import { compileNode, compileValue } from "./expression.ts";
import { putLiteral, symbol, symbolName } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { send, sendToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";
import { pushBlockArgument } from "./variable.ts";

/** What a call needs to know about the arguments on the stack. */
export interface Arguments extends Omit<CallData, "name"> {
  /** Whether the method's `...` is on top of them. */
  readonly forwards: boolean;
}

/** More arguments than this travel in an Array or a Hash, since a JavaScript call takes only so many. */
const MAX_STACK_ARGUMENTS = 255;
const FRESH_SPLAT = CallFlag.ARGS_SPLAT | CallFlag.ARGS_SPLAT_MUT;
const FRESH_KEYWORDS = CallFlag.KW_SPLAT | CallFlag.KW_SPLAT_MUT;
const HARMLESS =
  /Read$|^(Self|Nil|True|False|Integer|Float|Rational|Imaginary|Symbol|String|RegularExpression|Lambda)$/;

const NO_ARGUMENTS: Arguments = { argc: 0, flags: 0, keywords: [], forwards: false };

function combined(left: Arguments, argc: number, flags: number, keywords = left.keywords): Arguments {
  return { argc: left.argc + argc, flags: left.flags | flags, keywords, forwards: left.forwards };
}

/** With `copies`, the Array of a splat is a new one, which later code can neither see nor change. */
function pushPositional(scope: Scope, nodes: readonly Node[], copies: boolean): Arguments {
  if (nodes.length > MAX_STACK_ARGUMENTS) {
    compileArray(scope, nodes);
    return combined(NO_ARGUMENTS, 1, FRESH_SPLAT);
  }
  let plain = 0;
  while (plain < nodes.length && nodes[plain].type !== "Splat") compileValue(scope, nodes[plain++]);
  if (plain === nodes.length) return combined(NO_ARGUMENTS, plain, 0);
  let pending = 0;
  for (let index = plain; index < nodes.length; index++) {
    const node = nodes[index];
    if (node.type !== "Splat") {
      compileValue(scope, node);
      pending++;
      continue;
    }
    if (pending > 0) concatenatePending(scope, pending);
    pending = 0;
    pushSplatOperand(scope, node);
    if (index === plain) scope.emit("splatarray", { copy: copies });
    else scope.emit("concattoarray");
  }
  if (pending > 0 && copies) scope.emit("pushtoarray", { count: pending });
  else if (pending > 0) concatenatePending(scope, pending);
  return combined(NO_ARGUMENTS, plain + 1, copies ? FRESH_SPLAT : CallFlag.ARGS_SPLAT);
}

function concatenatePending(scope: Scope, count: number): void {
  scope.emit("newarray", { count });
  scope.emit("concatarray");
}

/** Of a keyword that is repeated, the last counts. */
function pushNamedKeywords(scope: Scope, before: Arguments, pairs: readonly AssocNode[]): Arguments {
  const names = pairs.map(({ key }) => (key.type === "Symbol" ? symbolName(scope, key) : ""));
  const counts = (index: number): boolean => names.lastIndexOf(names[index]) === index;
  pairs.forEach(({ value }, index) => compileNode(scope, value, counts(index)));
  const keywords = names.filter((_, index) => counts(index));
  return combined(before, keywords.length, 0, keywords);
}

function pushKeywords(scope: Scope, before: Arguments, elements: readonly Node[], copies: boolean): Arguments {
  const [first] = elements;
  const isPairs = elements.length <= MAX_STACK_ARGUMENTS && elements.every((element) => element.type === "Assoc");
  if (isPairs && !(before.flags & CallFlag.ARGS_SPLAT)) {
    if (elements.every(({ key }) => key.type === "Symbol")) return pushNamedKeywords(scope, before, elements);
    for (const { key, value } of elements) {
      compileReadOnlyValue(scope, key);
      compileValue(scope, value);
    }
    scope.emit("newhash", { count: elements.length * 2 });
    return combined(before, 1, elements.length > 1 ? FRESH_KEYWORDS : CallFlag.KW_SPLAT);
  }
  if (elements.length > 1 || first.type !== "AssocSplat" || copies) {
    compileHash(scope, elements);
    return combined(before, 1, FRESH_KEYWORDS);
  }
  if (isEmptySplat(first)) scope.emit("putnil");
  else pushSplatOperand(scope, first);
  return combined(before, 1, CallFlag.KW_SPLAT);
}

/** Whether evaluating it leaves an Array that was splatted earlier as it is. */
function isHarmless(node: Node | null): boolean {
  switch (node?.type) {
    case "Assoc":
      return isHarmless(node.key) && isHarmless(node.value);
    case "AssocSplat":
    case "Implicit":
      return isHarmless(node.value);
    case "ConstantPath":
      return isHarmless(node.parent);
    case "Array":
      return node.elements.every(isHarmless);
    default:
      return node === null || HARMLESS.test(node.type);
  }
}

function pushForwarded(scope: Scope, leading: readonly Node[]): Arguments {
  const given = leading.slice(0, -1);
  if (isForwarder(scope.home)) {
    const shape = pushPositional(scope, given, true);
    scope.emit("getlocal", { index: 0, level: scope.homeLevel });
    return { ...shape, forwards: true };
  }
  // Beside other parameters, `...` stands for `*, **, &`.
  const { start, end } = leading.at(-1)!;
  const rest: Node = { type: "Splat", start, end, flags: 0, operatorStart: start, expression: null };
  const copies = given.some(({ type }) => type === "Splat");
  const shape = pushPositional(scope, [...given, rest], copies);
  scope.emit("getlocal", scope.resolve("**"));
  pushBlockArgument(scope, null);
  return combined(shape, 1, CallFlag.KW_SPLAT | CallFlag.ARGS_BLOCKARG);
}

function pushWritten(scope: Scope, nodes: readonly Node[], blockIsHarmless: boolean): Arguments {
  const last = nodes.at(-1);
  const keywords = last?.type === "KeywordHash" ? last.elements : null;
  const positional = keywords ? nodes.slice(0, -1) : nodes;
  let splats = 0;
  for (const { type } of positional) if (type === "Splat") splats++;
  const isLeftAlone = splats === 1 && (keywords ? keywords.every(isHarmless) : last?.type === "Splat");
  const shape = pushPositional(scope, positional, !isLeftAlone || !blockIsHarmless);
  return keywords ? pushKeywords(scope, shape, keywords, !blockIsHarmless) : shape;
}

export function pushArguments(scope: Scope, nodes: readonly Node[], block: BlockArgumentNode | null): Arguments {
  if (nodes.length === 0 && !block) return NO_ARGUMENTS;
  let shape =
    nodes.at(-1)?.type === "ForwardingArguments"
      ? pushForwarded(scope, nodes)
      : pushWritten(scope, nodes, isHarmless(block?.expression ?? null));
  if (block) {
    pushBlockArgument(scope, block.expression);
    shape = combined(shape, 0, CallFlag.ARGS_BLOCKARG);
  }
  // The keywords are converted before the block is.
  const { flags } = shape;
  if (flags & CallFlag.ARGS_BLOCKARG && (flags & FRESH_KEYWORDS) === CallFlag.KW_SPLAT) scope.emit("splatkw");
  return shape;
}

/** Pushes the current values of the method's parameters, for a bare `super`. */
export function pushOwnParameters(scope: Scope): Arguments {
  const { home, homeLevel: level } = scope;
  if (home.kind !== "method") return NO_ARGUMENTS;
  const { lead, optional, rest, post, keywords, keywordRest } = home.parameters;
  let index = 0;
  const pushNext = (count: number): void => {
    while (count-- > 0) scope.emit("getlocal", { index: index++, level });
  };
  if (isForwarder(home)) {
    pushNext(1);
    return { ...NO_ARGUMENTS, forwards: true };
  }
  pushNext(lead + optional + Number(rest));
  if (rest) scope.emit("splatarray", { copy: false });
  pushNext(post);
  if (rest && post > 0) concatenatePending(scope, post);
  const shape = combined(NO_ARGUMENTS, lead + optional + (rest ? 1 : post), rest ? CallFlag.ARGS_SPLAT : 0);
  if (keywords.length === 0) {
    if (keywordRest !== "collected") return shape;
    pushNext(1);
    return combined(shape, 1, CallFlag.KW_SPLAT);
  }
  sendToCore(scope, "core#hash_merge_ptr", () => {
    if (keywordRest === "collected") {
      // An eval sees the method's locals as they were linked, without the hidden one.
      const bits = keywordBitsIndex(home.parameters);
      scope.emit("getlocal", { index: home.locals[bits] === "%keywords" ? bits + 1 : bits, level });
      send(scope, "dup", 0);
    } else scope.emit("newhash", { count: 0 });
    for (const keyword of keywords) {
      putLiteral(scope, symbol(keyword));
      pushNext(1);
    }
  });
  return combined(shape, 1, FRESH_KEYWORDS);
}
