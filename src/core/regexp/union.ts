import { BINARY, type Encoding } from "../../encoding/encoding.ts";
import { argumentError } from "../../object/errors.ts";
import { RString, asciiString } from "../../object/string.ts";
import { FIXEDENCODING } from "../../regexp/tree.ts";
import { toStr, tryArray } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { newRegexp } from "./creation.ts";
import { acceptSubject, tryRegexp } from "./regexp.ts";
import { embeddedSource, quote } from "./source.ts";

core.class("Regexp").singletonMethod("union", [param.rest], function* (_, args) {
  const patterns = (args.length === 1 ? (yield* tryArray(args[0]))?.elements.slice() : undefined) ?? args;
  if (patterns.length === 0) return newRegexp(asciiString("(?!)"));
  if (patterns.length === 1)
    return (
      (yield* tryRegexp(patterns[0])) ?? newRegexp(quote(acceptSubject(patterns[0]) ?? (yield* toStr(patterns[0]))))
    );

  const sources: string[] = [];
  let needed: Encoding | null = null;
  let hasAscii = false;
  for (const pattern of patterns) {
    const regexp = yield* tryRegexp(pattern);
    const source = regexp === null ? quote(yield* toStr(pattern)) : embeddedSource(regexp);
    sources.push(source.bytes);
    if (regexp === null ? source.isAscii : (regexp.options & FIXEDENCODING) === 0) hasAscii = true;
    else if ((needed ??= source.encoding) !== source.encoding) {
      const [first, second] =
        source.encoding.asciiCompatible || !needed.asciiCompatible
          ? [needed, source.encoding]
          : [source.encoding, needed];
      throw argumentError(`incompatible encodings: ${first.displayName} and ${second.displayName}`);
    }
    if (hasAscii && needed?.asciiCompatible === false)
      throw argumentError(`ASCII incompatible encoding: ${needed.name}`);
  }
  const encoding = needed ?? BINARY;
  return newRegexp(new RString(sources.join(encoding.fromAscii("|")), encoding));
});
