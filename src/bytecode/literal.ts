/** Bytes, one per UTF-16 unit, with the name of their encoding. */
export interface StringLiteral {
  readonly kind: "string";
  readonly bytes: string;
  readonly encoding: string;
}

/**
 * A constant operand. Literals are JSON, so that a sequence can be stored or sent to a worker.
 * `null`, booleans and safe integers stand for themselves.
 */
export type Literal =
  | null
  | boolean
  | number
  | StringLiteral
  | { readonly kind: "bignum"; readonly digits: string }
  /** `text` is what `Number` parses, since JSON has neither Infinity nor -0. */
  | { readonly kind: "float"; readonly text: string }
  | { readonly kind: "symbol"; readonly name: string }
  /** `options` holds Regexp's option bits, FIXEDENCODING and NOENCODING included. */
  | { readonly kind: "regexp"; readonly source: StringLiteral; readonly options: number }
  | { readonly kind: "range"; readonly begin: Literal; readonly end: Literal; readonly exclusive: boolean }
  | { readonly kind: "rational"; readonly numerator: string; readonly denominator: string }
  | { readonly kind: "imaginary"; readonly value: Literal }
  | { readonly kind: "encoding"; readonly name: string }
  /** A builtin class such as StandardError, whatever its constant holds now. */
  | { readonly kind: "class"; readonly name: string };
