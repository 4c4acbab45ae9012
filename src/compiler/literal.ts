import type { Literal, StringLiteral } from "../bytecode/literal.ts";
import { nameFromBytes } from "../encoding/name.ts";
import { type ByteString, encodeUtf8 } from "../encoding/text.ts";
import { isAscii } from "../encoding/text.ts";
import { RangeFlag, RegexpFlag, StringFlag } from "../syntax/flags.ts";
import type {
  MatchLastLineNode,
  Node,
  RegularExpressionNode,
  SourceFileNode,
  StringNode,
  SymbolNode,
  XStringNode,
} from "../syntax/generated/nodes.ts";
import { CompileError, type Scope } from "./scope.ts";

const FIXED_ENCODING = 16;
const NO_ENCODING = 32;

export function putLiteral(scope: Scope, value: Literal): void {
  if (value === null) scope.emit("putnil");
  else scope.emit("putobject", { value });
}

export function symbol(name: string): Literal {
  return { kind: "symbol", name };
}

export function builtinClass(name: string): Literal {
  return { kind: "class", name };
}

export function string(bytes: ByteString, encoding: string): StringLiteral {
  return { kind: "string", bytes, encoding };
}

/** A string that the compiler itself supplies. */
export function text(value: string): StringLiteral {
  return string(encodeUtf8(value), "UTF-8");
}

function encodingOf(scope: Scope, flags: number): string {
  if (flags & StringFlag.FORCED_UTF8) return "UTF-8";
  return flags & StringFlag.FORCED_BINARY ? "ASCII-8BIT" : scope.file.source.encoding;
}

export function stringLiteral(scope: Scope, node: StringNode | XStringNode | SourceFileNode): StringLiteral {
  return node.type === "SourceFile" ? text(scope.file.path) : string(node.unescaped, encodingOf(scope, node.flags));
}

export function symbolName(scope: Scope, node: SymbolNode): string {
  return nameFromBytes(node.unescaped, encodingOf(scope, node.flags));
}

/** The encoding that a regexp's `n`, `e`, `s` or `u` option names. */
export function explicitRegexpEncoding(flags: number): string | null {
  if (flags & RegexpFlag.ASCII_8BIT) return "ASCII-8BIT";
  if (flags & RegexpFlag.EUC_JP) return "EUC-JP";
  if (flags & RegexpFlag.WINDOWS_31J) return "Windows-31J";
  return flags & RegexpFlag.UTF_8 ? "UTF-8" : null;
}

export function regexpOptions(flags: number): number {
  const options = (flags & (RegexpFlag.IGNORE_CASE | RegexpFlag.EXTENDED | RegexpFlag.MULTI_LINE)) >> 2;
  if (flags & RegexpFlag.ASCII_8BIT) return options | NO_ENCODING;
  return explicitRegexpEncoding(flags) ? options | FIXED_ENCODING : options;
}

function impliedRegexpEncoding(scope: Scope, flags: number, source: string): string {
  if (flags & RegexpFlag.FORCED_UTF8) return "UTF-8";
  if (flags & RegexpFlag.FORCED_BINARY) return "ASCII-8BIT";
  // Prism overlooks the names of groups and the comments when it decides that a pattern is ASCII.
  return flags & RegexpFlag.FORCED_US_ASCII && isAscii(source) ? "US-ASCII" : scope.file.source.encoding;
}

export function regexpLiteral(scope: Scope, { flags, unescaped }: RegularExpressionNode | MatchLastLineNode): Literal {
  const encoding = explicitRegexpEncoding(flags) ?? impliedRegexpEncoding(scope, flags, unescaped);
  const literal = { kind: "regexp", source: string(unescaped, encoding), options: regexpOptions(flags) } as const;
  const problem = scope.file.checkRegexp?.(literal);
  if (problem) throw new CompileError(scope.line, problem);
  return literal;
}

function rangeBound(scope: Scope, node: Node | null): Literal | undefined {
  if (node === null) return null;
  return node.type === "Integer" || node.type === "Nil" ? staticLiteral(scope, node) : undefined;
}

/** A node's value if it is the same immutable object every time, and otherwise undefined. */
export function staticLiteral(scope: Scope, node: Node): Literal | undefined {
  switch (node.type) {
    case "Nil":
      return null;
    case "True":
      return true;
    case "False":
      return false;
    case "Integer":
      return typeof node.value === "number" ? node.value : { kind: "bignum", digits: String(node.value) };
    case "Float":
      return { kind: "float", text: Object.is(node.value, -0) ? "-0" : String(node.value) };
    case "Rational":
      return { kind: "rational", numerator: String(node.numerator), denominator: String(node.denominator) };
    case "Imaginary":
      return { kind: "imaginary", value: staticLiteral(scope, node.numeric)! };
    case "Symbol":
      return symbol(symbolName(scope, node));
    case "String":
    case "SourceFile":
      return node.flags & StringFlag.FROZEN && !scope.file.builtin ? stringLiteral(scope, node) : undefined;
    case "RegularExpression":
      return regexpLiteral(scope, node);
    case "SourceLine":
      return scope.file.source.lineAt(node.start);
    case "SourceEncoding":
      return { kind: "encoding", name: scope.file.source.encoding };
    case "Range": {
      const begin = rangeBound(scope, node.left);
      const end = rangeBound(scope, node.right);
      if (begin === undefined || end === undefined) return undefined;
      return { kind: "range", begin, end, exclusive: (node.flags & RangeFlag.EXCLUDE_END) !== 0 };
    }
    default:
      return undefined;
  }
}
