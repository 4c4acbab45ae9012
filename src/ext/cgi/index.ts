import { encodingObject } from "../../core/encoding/encoding-object.ts";
import { hexDigit } from "../../encoding/ctype.ts";
import { UTF_8 } from "../../encoding/encoding.ts";
import { upperHex, ByteEscaper } from "../../encoding/escape.ts";
import { bytesFromBuffer, loadScratch } from "../../encoding/text.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import type { Result } from "../../object/result.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { invoke } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escapeHtml, unescapeHtml } from "./html.ts";

function percentEncoder(space: string): (string: RString) => RString {
  const escaper = new ByteEscaper((byte) =>
    /[\w.~-]/.test(byte) ? null : byte === " " ? space : `%${upperHex(byte.charCodeAt(0), 2)}`,
  );
  return (string) => asciiBytes(escaper.escape(string.bytes), string.encoding);
}

const ESCAPERS: readonly [names: string[], escape: (string: RString) => RString][] = [
  [["escapeHTML", "escape_html", "h"], escapeHtml],
  [["escape"], percentEncoder("+")],
  [["escapeURIComponent", "escape_uri_component"], percentEncoder("%20")],
];

/** Undefined unless the result is valid UTF-8. */
function percentDecoded(string: RString, plusIsSpace: boolean): RString | undefined {
  const size = string.byteLength;
  const buffer = loadScratch(string.bytes);
  let length = 0;
  for (let at = 0; at < size; at++) {
    const byte = buffer[at];
    const escaped = byte === 0x25 && at + 2 < size ? (hexDigit(buffer[at + 1]) << 4) | hexDigit(buffer[at + 2]) : -1;
    buffer[length++] = escaped >= 0 ? escaped : byte === 0x2b && plusIsSpace ? 0x20 : byte;
    if (escaped >= 0) at += 2;
  }
  const result = new RString(bytesFromBuffer(buffer, 0, length), UTF_8);
  return result.isValid ? result : undefined;
}

function acceptsUtf8(): boolean {
  return moduleNamed("CGI::Escape").classVariables?.get("@@accept_charset")?.value === encodingObject(UTF_8);
}

/** Each gives undefined for what it leaves to Ruby. */
const UNESCAPERS: readonly [names: string[], unescape: (string: RString) => RString | undefined][] = [
  [["unescape"], (string) => (acceptsUtf8() ? percentDecoded(string, true) : undefined)],
  [
    ["unescapeURIComponent", "unescape_uri_component"],
    (string) => (acceptsUtf8() ? percentDecoded(string, false) : undefined),
  ],
  [["unescapeHTML", "unescape_html"], unescapeHtml],
];

/** cgi/escape.rb has a slower version of each method, which handles any encoding. */
function inRuby(self: Value, name: string, args: Value[]): Result {
  return invoke(moduleNamed("CGI::Escape").methods.get(name)!.body as MethodBody, self, args, undefined, null);
}

defineExtension("cgi/escape", (library) => {
  library.class("CGI");
  library.module("CGI::Escape");
  const native = library.module("CGI::EscapeExt");
  for (const [names, escape] of ESCAPERS) {
    native.method(names, [param.string], (self, string) =>
      string.encoding.asciiCompatible ? escape(string) : inRuby(self, names[0], [string]),
    );
  }
  for (const [names, unescape] of UNESCAPERS) {
    native.method(
      names,
      [param.string, param.rest],
      (self, string, rest) =>
        (rest.length === 0 && string.encoding.asciiCompatible ? unescape(string) : undefined) ??
        inRuby(self, names[0], [string, ...rest]),
    );
  }
  library.setup(() => {
    for (const target of [moduleNamed("CGI"), singletonClassOf(moduleNamed("CGI"))]) {
      applyChange({ kind: "include", target, module: moduleNamed("CGI::EscapeExt") });
    }
  });
});
