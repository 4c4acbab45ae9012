import { BINARY, type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RRegexp } from "../../object/regexp.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import { compilePattern, type Pattern } from "../../regexp/pattern.ts";
import { FIXEDENCODING, NOENCODING, PatternError, SYNTAX_OPTIONS } from "../../regexp/tree.ts";
import { perVM } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { describeSource } from "./source.ts";

export const regexpShape = perVM(() => instanceShapeOf(classNamed("Regexp")));

function regexpError(reason: ByteString, source: RString, options: number): RException {
  return rubyError("RegexpError", decodeUtf8(`${reason}: ${describeSource(source.bytes, source.encoding, options)}`));
}

function parseSource(source: RString, encoding: Encoding, options: number): Pattern {
  try {
    return compilePattern(source.bytes, encoding, options);
  } catch (thrown) {
    throw thrown instanceof PatternError ? regexpError(thrown.message, source, options & SYNTAX_OPTIONS) : thrown;
  }
}

/** Gives the Regexp its pattern, and the encoding that the source and the options call for. */
export function initializeRegexp(regexp: RRegexp, source: RString, options: number): RRegexp {
  const fail = (reason: string): never => {
    throw regexpError(reason, source, options & SYNTAX_OPTIONS);
  };
  const encoding = (options & NOENCODING) === 0 ? source.encoding : BINARY;
  if (encoding !== source.encoding && !source.isAscii) {
    fail("/.../n has a non escaped non ASCII character in non ASCII-8BIT script");
  }
  if (encoding.dummy) fail("can't make regexp with dummy encoding");
  const pattern = parseSource(source, encoding, options);
  const needed = pattern.tree.fixedEncoding;
  if (needed !== null && needed !== encoding && (options & (FIXEDENCODING | NOENCODING)) !== 0) {
    fail("incompatible character encoding");
  }
  regexp.source = source.bytes;
  regexp.encoding = needed ?? ((options & FIXEDENCODING) === 0 ? US_ASCII : encoding);
  regexp.options = (options & (SYNTAX_OPTIONS | FIXEDENCODING | NOENCODING)) | (needed === null ? 0 : FIXEDENCODING);
  regexp.compiled = pattern;
  regexp.asciiEngine = regexp.utf8Engine = null;
  return regexp;
}

export function newRegexp(source: RString, options: number = 0): RRegexp {
  return initializeRegexp(new RRegexp(regexpShape()), source, options);
}

export function sourceOf(regexp: RRegexp): RString {
  regexp.checkInitialized();
  return new RString(regexp.source, regexp.encoding);
}

/** Gives the Regexp, after passing on what the parser had to say about it. */
export function withWarnings(regexp: RRegexp): RRegexp | Task<RRegexp> {
  return regexp.pattern.tree.warnings.length === 0 ? regexp : reportWarnings(regexp);
}

function* reportWarnings(regexp: RRegexp): Task<RRegexp> {
  const shown = decodeUtf8(describeSource(regexp.source, regexp.encoding, 0));
  for (const warning of regexp.pattern.tree.warnings) yield* warn(`${warning}: ${shown}`);
  return regexp;
}

/** The source of a literal. With a fixed encoding, as in `/…/e`, that is the first part's. */
export function joinParts(parts: readonly RString[], options: number): RString {
  if (parts.length === 1) return parts[0];
  let needed = (options & FIXEDENCODING) === 0 ? null : parts[0].encoding;
  let written = US_ASCII;
  let bytes = "";
  for (const part of parts) {
    bytes += part.bytes;
    if (written === US_ASCII) written = part.encoding;
    if (part.isAscii && (part.encoding === US_ASCII || !/\\x[89a-f]/i.test(part.bytes))) continue;
    if ((needed ??= part.encoding) !== part.encoding) {
      const names = `${needed.displayName} and ${part.encoding.displayName}`;
      throw rubyError("RegexpError", `encoding mismatch in dynamic regexp: ${names}`);
    }
  }
  return new RString(bytes, needed ?? written);
}
