import type { Literal, StringLiteral } from "../bytecode/literal.ts";
import { findEncoding } from "../encoding/encoding.ts";
import { RFloat } from "../object/float.ts";
import { freeze } from "../object/instance-variables.ts";
import { normalize } from "../object/integer.ts";
import { RRange } from "../object/range.ts";
import type { Task } from "../object/result.ts";
import { RString, asciiString } from "../object/string.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { moduleNamed } from "../object/world.ts";
import { send } from "./call.ts";
import { vm } from "./state.ts";

const literalStrings = new WeakSet<RString>();

/** The one frozen String with these bytes and this encoding. */
export function frozenLiteral({ bytes, encoding }: StringLiteral): RString {
  const key = `${encoding}:${bytes}`;
  let string = vm.frozenLiterals.get(key);
  if (string === undefined) {
    vm.frozenLiterals.set(key, (string = freeze(new RString(bytes, findEncoding(encoding)!))));
    literalStrings.add(string);
  }
  return string;
}

export function isFrozenLiteral(string: RString): boolean {
  return literalStrings.has(string);
}

/** The value, or undefined if only a core class can make it. */
export function simpleLiteral(literal: Literal): Value | undefined {
  if (literal === null || typeof literal !== "object") return literal;
  switch (literal.kind) {
    case "string":
      return frozenLiteral(literal);
    case "bignum":
      return normalize(BigInt(literal.digits));
    case "float":
      return new RFloat(Number(literal.text));
    case "symbol":
      return symbol(literal.name);
    case "class":
      return moduleNamed(literal.name);
    case "range":
      return new RRange(simpleLiteral(literal.begin)!, simpleLiteral(literal.end)!, literal.exclusive);
    default:
      return undefined;
  }
}

export function* literalValue(literal: Literal): Task {
  if (literal === null || typeof literal !== "object") return literal;
  switch (literal.kind) {
    case "regexp":
      return yield send(vm.core, "core#regexp", literal.options, frozenLiteral(literal.source));
    case "rational":
      return yield send(
        vm.core,
        "core#rational",
        normalize(BigInt(literal.numerator)),
        normalize(BigInt(literal.denominator)),
      );
    case "imaginary":
      return yield send(vm.core, "core#imaginary", yield* literalValue(literal.value));
    case "encoding":
      return yield send(vm.core, "core#encoding", asciiString(literal.name));
    default:
      return simpleLiteral(literal)!;
  }
}
