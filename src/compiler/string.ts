import { CallFlag } from "../bytecode/instruction.ts";
import type { StringLiteral } from "../bytecode/literal.ts";
import { isAscii } from "../encoding/text.ts";
import { InterpolatedStringFlag, RegexpFlag, StringFlag } from "../syntax/flags.ts";
import type {
  InterpolatedMatchLastLineNode,
  InterpolatedRegularExpressionNode,
  InterpolatedStringNode,
  InterpolatedSymbolNode,
  InterpolatedXStringNode,
  MatchLastLineNode,
  Node,
  SourceFileNode,
  StringNode,
  XStringNode,
} from "../syntax/generated/nodes.ts";
import { emitOnce } from "./definition.ts";
import { compileValue } from "./expression.ts";
import { explicitRegexpEncoding, putLiteral, regexpLiteral, regexpOptions, string, stringLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { callData, send } from "./send.ts";
import { readGlobal } from "./variable.ts";

type Piece = StringLiteral | Node;

function putString(scope: Scope, value: StringLiteral, frozen: number, mutable: number): void {
  if (mutable || scope.file.builtin) scope.emit("putstring", { value });
  else scope.emit(frozen ? "putobject" : "putchilledstring", { value });
}

export function compileString(scope: Scope, node: StringNode | SourceFileNode): void {
  putString(scope, stringLiteral(scope, node), node.flags & StringFlag.FROZEN, node.flags & StringFlag.MUTABLE);
}

/** Like `compileValue`, for a place where a string literal cannot be changed and so need not be copied. */
export function compileReadOnlyValue(scope: Scope, node: Node): void {
  if (node.type === "String") putLiteral(scope, stringLiteral(scope, node));
  else compileValue(scope, node);
}

function joined(left: StringLiteral, right: StringLiteral): StringLiteral | null {
  if (left.encoding === right.encoding || isAscii(right.bytes)) return string(left.bytes + right.bytes, left.encoding);
  return isAscii(left.bytes) ? string(left.bytes + right.bytes, right.encoding) : null;
}

/** Joins neighbouring text. The first piece is always text, which gives the result its encoding. */
function piecesOf(scope: Scope, parts: readonly Node[], encoding = scope.file.source.encoding): Piece[] {
  const pieces: Piece[] = [string("", encoding)];
  const add = (part: Node): void => {
    if (part.type === "InterpolatedString") return part.parts.forEach(add);
    if (part.type !== "String") return void pieces.push(part);
    const literal = stringLiteral(scope, part);
    const piece = literal.encoding === scope.file.source.encoding ? string(literal.bytes, encoding) : literal;
    const last = pieces.at(-1)!;
    const merged = "kind" in last && joined(last, piece);
    if (merged) pieces[pieces.length - 1] = merged;
    else pieces.push(piece);
  };
  parts.forEach(add);
  return pieces;
}

function pushPieces(scope: Scope, pieces: readonly Piece[]): number {
  for (const piece of pieces) {
    if ("kind" in piece) {
      putLiteral(scope, piece);
      continue;
    }
    const { line } = scope;
    compileValue(scope, piece);
    scope.locate(piece.start);
    scope.emit("dup");
    scope.emit("objtostring", { call: callData("to_s", 0, CallFlag.FCALL) });
    scope.emit("anytostring");
    scope.line = line;
  }
  return pieces.length;
}

export function compileInterpolation(scope: Scope, node: InterpolatedStringNode | InterpolatedSymbolNode): void {
  const pieces = piecesOf(scope, node.parts);
  if (node.type === "InterpolatedString" && pieces.length === 1) {
    const { FROZEN, MUTABLE } = InterpolatedStringFlag;
    return putString(scope, pieces[0] as StringLiteral, node.flags & FROZEN, node.flags & MUTABLE);
  }
  scope.emit("concatstrings", { count: pushPieces(scope, pieces) });
  if (node.type === "InterpolatedSymbol") scope.emit("intern");
}

export function compileCommand(scope: Scope, node: XStringNode | InterpolatedXStringNode): void {
  scope.emit("putself");
  if (node.type === "XString") putLiteral(scope, stringLiteral(scope, node));
  else scope.emit("concatstrings", { count: pushPieces(scope, piecesOf(scope, node.parts)) });
  send(scope, "`", 1, CallFlag.FCALL);
}

function buildRegexp(
  scope: Scope,
  { parts, flags }: InterpolatedRegularExpressionNode | InterpolatedMatchLastLineNode,
): void {
  const { encoding } = scope.file.source;
  const pieces = piecesOf(
    scope,
    parts,
    explicitRegexpEncoding(flags) ?? (encoding === "US-ASCII" ? "ASCII-8BIT" : encoding),
  );
  scope.emit("toregexp", { options: regexpOptions(flags), count: pushPieces(scope, pieces) });
}

/** An interpolated regexp, or any regexp that stands alone as a condition and so matches `$_`. */
export function compileRegexp(
  scope: Scope,
  node: InterpolatedRegularExpressionNode | InterpolatedMatchLastLineNode | MatchLastLineNode,
): void {
  if (node.type === "MatchLastLine") putLiteral(scope, regexpLiteral(scope, node));
  else if (node.flags & RegexpFlag.ONCE) emitOnce(scope, (body) => buildRegexp(body, node));
  else buildRegexp(scope, node);
  if (node.type === "InterpolatedRegularExpression") return;
  readGlobal(scope, "$_");
  send(scope, "=~", 1);
}
