import type { Literal } from "../bytecode/literal.ts";
import { NO_PARAMETERS } from "../bytecode/sequence.ts";
import type {
  Node,
  OptionalKeywordParameterNode,
  OptionalParameterNode,
  ParametersNode,
} from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { staticLiteral } from "./literal.ts";
import { destructure } from "./multiple-assignment.ts";
import type { Scope } from "./scope.ts";

/** A parameter with its local's index. */
type Declared<Parameter extends Node = Node> = readonly [node: Parameter, index: number];

function declareEach(scope: Scope, nodes: readonly Node[]): Declared[] {
  return nodes.map((node) => [node, scope.addLocal("name" in node ? node.name! : "%destructured")]);
}

function assignDefault(scope: Scope, [node, index]: Declared): void {
  scope.locate(node.start);
  compileValue(scope, (node as OptionalParameterNode | OptionalKeywordParameterNode).value);
  scope.emit("setlocal", { index, level: 0 });
}

function compileOptionals(scope: Scope, optionals: readonly Declared[]): Label[] {
  const entry = (): Label => scope.place(new Label()).pin();
  const entries = optionals.map((optional) => {
    const label = entry();
    assignDefault(scope, optional);
    return label;
  });
  return entries.length > 0 ? [...entries, entry()] : entries;
}

/** A default that is a constant needs no code. */
function compileKeywordDefaults(scope: Scope, keywords: readonly Declared[]): [number, Literal][] {
  const constants: [number, Literal][] = [];
  keywords.forEach((declared, keyword) => {
    const { value } = declared[0] as OptionalKeywordParameterNode;
    const constant = value.type === "Range" ? undefined : staticLiteral(scope, value);
    if (constant !== undefined) return void constants.push([keyword, constant]);
    const given = new Label();
    scope.emit("checkkeyword", { keyword });
    scope.branch("branchif", given);
    assignDefault(scope, declared);
    scope.place(given);
  });
  return constants;
}

function compileList(scope: Scope, node: ParametersNode, locals: readonly string[]): void {
  const { rest, keywordRest, block } = node;
  const forwards = keywordRest?.type === "ForwardingParameter";
  if (forwards && node.requireds.length + node.optionals.length === 0) return scope.declare(["...", ...locals]);
  const lead = declareEach(scope, node.requireds);
  const optionals = declareEach(scope, node.optionals);
  const restName = rest?.type === "RestParameter" ? (rest.name ?? "*") : forwards && "*";
  if (restName) scope.addLocal(restName);
  const post = declareEach(scope, node.posts);
  const requiredKeywords = declareEach(
    scope,
    node.keywords.filter(({ type }) => type === "RequiredKeywordParameter"),
  );
  const optionalKeywords = declareEach(
    scope,
    node.keywords.filter(({ type }) => type === "OptionalKeywordParameter"),
  );
  if (node.keywords.length > 0) scope.addLocal("%keywords");
  const keywordRestName = keywordRest?.type === "KeywordRestParameter" ? (keywordRest.name ?? "**") : forwards && "**";
  if (keywordRestName) scope.addLocal(keywordRestName);
  const blockName = block?.type === "BlockParameter" ? (block.name ?? "&") : forwards && "&";
  if (blockName) scope.blockIndex = scope.addLocal(blockName);
  if (forwards) scope.addLocal("...");
  scope.declare(locals);

  // Set before the defaults are compiled, since one may hold a bare `super`.
  scope.parameters = {
    lead: lead.length,
    optional: optionals.length,
    rest: restName !== false,
    post: post.length,
    keywords: [...requiredKeywords, ...optionalKeywords].map(([, index]) => scope.locals[index]),
    requiredKeywords: requiredKeywords.length,
    keywordRest: keywordRestName ? "collected" : keywordRest ? "forbidden" : "none",
    block: blockName !== false,
    trailingComma: rest?.type === "ImplicitRest" && lead.length === 1,
  };
  scope.optionalEntries = compileOptionals(scope, optionals);
  scope.keywordDefaults = compileKeywordDefaults(scope, optionalKeywords);
  for (const [parameter, index] of [...lead, ...post]) {
    if (parameter.type === "MultiTarget")
      destructure(scope, parameter, false, () => scope.emit("getlocal", { index, level: 0 }));
  }
}

function implicitNames(node: Node | null): string[] {
  if (node?.type === "ItParameters") return ["%it"];
  return node?.type === "NumberedParameters" ? Array.from({ length: node.maximum }, (_, index) => `_${index + 1}`) : [];
}

/** Declares a method's or block's parameters and other `locals`, and emits the code for defaults and destructuring. */
export function compileParameters(scope: Scope, node: Node | null, locals: readonly string[]): void {
  const list = node?.type === "BlockParameters" ? node.parameters : node;
  if (list?.type === "Parameters") return compileList(scope, list, locals);
  const names = implicitNames(list);
  if (names.length > 0) scope.parameters = { ...NO_PARAMETERS, lead: names.length };
  scope.declare(names);
  scope.declare(locals);
}
