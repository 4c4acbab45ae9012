import { findEncoding } from "../../encoding/encoding.ts";
import { nameToBytes } from "../../encoding/name.ts";
import { RArray } from "../../object/array.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";

// What the names that reflection is given may look like.

const IDENTIFIER = /^[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*$/;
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
  return isIdentifier(name) && CAPITAL.test(textOf(name));
}

export function isLocalName(name: string): boolean {
  return isIdentifier(name) && !CAPITAL.test(textOf(name));
}

export function symbolArray(names: Iterable<string>): RArray {
  return new RArray(Array.from(names, (name) => symbol(name)));
}
