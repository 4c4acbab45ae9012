import { SpecialKey } from "../bytecode/bytecode.ts";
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

/** Literal text, and the offset that gives it its line. */
interface Text {
  readonly literal: StringLiteral;
  readonly start: number | null;
}

type Piece = Text | Node;

function putText(scope: Scope, { literal, start }: Text): void {
  const { line } = scope;
  if (start !== null) scope.locate(start);
  putLiteral(scope, literal);
  scope.line = line;
}

function putString(scope: Scope, value: StringLiteral, frozen: number, mutable: number): void {
  if (mutable || scope.file.builtin) scope.emit("putstring", { value });
  else if (frozen) putLiteral(scope, value);
  else scope.emit("putchilledstring", { value });
}

export function compileString(scope: Scope, node: StringNode | SourceFileNode): void {
  putString(scope, stringLiteral(scope, node), node.flags & StringFlag.FROZEN, node.flags & StringFlag.MUTABLE);
}

/** Like `compileValue`, for a place where a string literal cannot be changed and so need not be copied. */
export function compileReadOnlyValue(scope: Scope, node: Node): void {
  if (node.type === "String") putText(scope, { literal: stringLiteral(scope, node), start: node.start });
  else compileValue(scope, node);
}

function joined(left: StringLiteral, right: StringLiteral): StringLiteral | null {
  if (left.encoding === right.encoding || isAscii(right.bytes)) return string(left.bytes + right.bytes, left.encoding);
  return isAscii(left.bytes) ? string(left.bytes + right.bytes, right.encoding) : null;
}

/** The string literal that a part is, perhaps inside `#{}`. */
function textOf(part: Node): StringNode | null {
  if (part.type === "String") return part;
  const body = part.type === "EmbeddedStatements" ? part.statements?.body : undefined;
  return body?.length === 1 && body[0].type === "String" ? body[0] : null;
}

/** Joins neighbouring text. With `leads`, the first piece is always text, which gives the result its encoding. */
function piecesOf(
  scope: Scope,
  parts: readonly Node[],
  encoding = scope.file.source.encoding,
  leads = parts.length === 1,
): Piece[] {
  const pieces: Piece[] = leads ? [{ literal: string("", encoding), start: null }] : [];
  for (const part of parts) {
    const node = textOf(part);
    if (node === null) {
      pieces.push(part);
      continue;
    }
    const literal = stringLiteral(scope, node);
    const piece = literal.encoding === scope.file.source.encoding ? string(literal.bytes, encoding) : literal;
    const last = pieces.at(-1);
    const merged = last !== undefined && "literal" in last && joined(last.literal, piece);
    if (merged) pieces[pieces.length - 1] = { literal: merged, start: last.start };
    else pieces.push({ literal: piece, start: last === undefined ? null : part.end });
  }
  return pieces;
}

function pushPieces(scope: Scope, pieces: readonly Piece[]): number {
  for (const piece of pieces) {
    if ("literal" in piece) {
      putText(scope, piece);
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

function concatenate(scope: Scope, pieces: readonly Piece[]): void {
  const count = pushPieces(scope, pieces);
  if (count > 1) scope.emit("concatstrings", { count });
}

export function compileInterpolation(scope: Scope, node: InterpolatedStringNode | InterpolatedSymbolNode): void {
  const pieces = piecesOf(scope, node.parts);
  if (node.type === "InterpolatedString" && pieces.length === 1) {
    const { FROZEN, MUTABLE } = InterpolatedStringFlag;
    const mutable = node.flags & MUTABLE || Number(node.parts.some(({ type }) => type !== "String"));
    return putString(scope, (pieces[0] as Text).literal, node.flags & FROZEN, node.flags & FROZEN ? 0 : mutable);
  }
  if (pieces.length === 1) scope.emit("putstring", { value: (pieces[0] as Text).literal });
  else concatenate(scope, pieces);
  if (node.type === "InterpolatedSymbol") scope.emit("intern");
}

export function compileCommand(scope: Scope, node: XStringNode | InterpolatedXStringNode): void {
  scope.emit("putself");
  if (node.type === "XString") putLiteral(scope, stringLiteral(scope, node));
  else concatenate(scope, piecesOf(scope, node.parts));
  send(scope, "`", 1, CallFlag.FCALL);
}

function buildRegexp(
  scope: Scope,
  { parts, flags }: InterpolatedRegularExpressionNode | InterpolatedMatchLastLineNode,
): void {
  const { encoding } = scope.file.source;
  const explicit = explicitRegexpEncoding(flags);
  const implied = encoding === "US-ASCII" ? "ASCII-8BIT" : encoding;
  const pieces = piecesOf(scope, parts, explicit ?? implied, explicit !== null || parts.length === 1);
  scope.emit("toregexp", { options: regexpOptions(flags), count: pushPieces(scope, pieces) });
}

/** An interpolated regexp, or any regexp that stands alone as a condition and so matches `$_`. */
export function compileRegexp(
  scope: Scope,
  node: InterpolatedRegularExpressionNode | InterpolatedMatchLastLineNode | MatchLastLineNode,
): void {
  if (node.type === "MatchLastLine") putLiteral(scope, regexpLiteral(scope, node));
  else if (node.flags & RegexpFlag.ONCE) emitOnce(scope, node, (body) => buildRegexp(body, node));
  else buildRegexp(scope, node);
  if (node.type === "InterpolatedRegularExpression") return;
  scope.emit("getspecial", { key: SpecialKey.LAST_LINE, type: 0 });
  send(scope, "=~", 1);
}
