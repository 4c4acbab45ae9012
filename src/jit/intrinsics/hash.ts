import { RSymbol } from "../../object/symbol.ts";
import type { Builder } from "../builder.ts";
import { keywordsIn } from "../call-instructions.ts";
import { newHash } from "../objects.ts";
import { LENGTH } from "../types.ts";
import { Constant, type Keywords, type Val, VirtualHash } from "../values.ts";
import type { Intrinsic, Intrinsics } from "./intrinsic.ts";

function symbolOf(value: Val | undefined): RSymbol | null {
  return value instanceof Constant && value.value instanceof RSymbol ? value.value : null;
}

/** A read of a virtual Hash with a literal key. `found` is undefined if the key is absent. */
function virtualRead(
  answer: (b: Builder, found: Val | undefined, fallback: Val | undefined) => Val | undefined,
): Intrinsic {
  return (b, { receiver, args, block }) => {
    const key = symbolOf(args[0]);
    if (!(receiver instanceof VirtualHash) || key === null || block !== b.nil) return undefined;
    return answer(b, receiver.values[receiver.keys.indexOf(key)], args[1]);
  };
}

/** A Hash that is still being built has no other reference, so a larger one can take its place. */
function merged(b: Builder, hash: Val, added: Keywords | null): Val | undefined {
  if (!(hash instanceof VirtualHash) || added === null) return undefined;
  const entries = new Map(
    [hash, added].flatMap(({ keys, values }) => keys.map((key, index) => [key, values[index]] as const)),
  );
  return newHash(b, hash.origin, { keys: [...entries.keys()], values: [...entries.values()] });
}

export function hashIntrinsics(): Intrinsics {
  const size: Intrinsic = (b, { receiver }) =>
    receiver instanceof VirtualHash ? b.constant(receiver.keys.length) : b.value(`${receiver.js}.size`, LENGTH);
  const includes = virtualRead((b, found) => b.constant(found !== undefined));
  return {
    "Hash#size": size,
    "Hash#length": size,
    "Hash#empty?": (b, { receiver }) =>
      receiver instanceof VirtualHash ? b.constant(receiver.keys.length === 0) : undefined,
    "Hash#[]": virtualRead((_b, found) => found),
    "Hash#fetch": virtualRead((_b, found, fallback) => found ?? fallback),
    "Hash#key?": includes,
    "Hash#include?": includes,
    "%Primitive#core#hash_merge_kwd": (b, { args }) => merged(b, args[0], keywordsIn(b, args[1])),
    "%Primitive#core#hash_merge_ptr"(b, { args: [hash, ...pairs] }) {
      const keys = pairs.filter((_, index) => index % 2 === 0).map(symbolOf);
      const values = pairs.filter((_, index) => index % 2 === 1);
      return keys.every((key) => key !== null) ? merged(b, hash, { keys, values }) : undefined;
    },
  };
}
