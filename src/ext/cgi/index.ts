import { upperHex, ByteEscaper } from "../../encoding/escape.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import type { Result } from "../../object/result.ts";
import { type RString, asciiBytes } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { invoke } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escapeHtml } from "./html.ts";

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

/** These only gain the conversion of their argument. */
const UNESCAPERS = [
  ["unescape"],
  ["unescapeURIComponent", "unescape_uri_component"],
  ["unescapeHTML", "unescape_html"],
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
  for (const names of UNESCAPERS) {
    native.method(names, [param.string, param.rest], (self, string, rest) => inRuby(self, names[0], [string, ...rest]));
  }
  library.setup(() => {
    for (const target of [moduleNamed("CGI"), singletonClassOf(moduleNamed("CGI"))]) {
      applyChange({ kind: "include", target, module: moduleNamed("CGI::EscapeExt") });
    }
  });
});
