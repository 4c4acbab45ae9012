import { findEncoding } from "../../encoding/encoding.ts";
import { nameToBytes } from "../../encoding/name.ts";
import { RArray } from "../../object/array.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";

// What the names that reflection is given may look like.

const IDENTIFIER = /^[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*$/;
const PLAIN_CONSTANT = /^[A-Z]\w*$/;
const CAPITAL = /^[\p{Lu}\p{Lt}]/u;

export function nameString(name: string): RString {
  const { bytes, encoding } = nameToBytes(name);
  return new RString(bytes, findEncoding(encoding)!);
}

/** The name's characters, whatever its encoding. */
function textOf(name: string): string {
  return name.charCodeAt(0) < 0x80 ? name : nameString(name).text;
}

export function isIdentifier(name: string, sigil: string = ""): boolean {
  const text = textOf(name);
  return text.startsWith(sigil) && IDENTIFIER.test(text.slice(sigil.length));
}

export function isConstantName(name: string): boolean {
  return PLAIN_CONSTANT.test(name) || (isIdentifier(name) && CAPITAL.test(textOf(name)));
}

export function isLocalName(name: string): boolean {
  return isIdentifier(name) && !CAPITAL.test(textOf(name));
}

export function symbolArray(names: Iterable<string>): RArray {
  const symbols: Value[] = [];
  for (const name of names) symbols.push(symbol(name));
  return new RArray(symbols);
}
