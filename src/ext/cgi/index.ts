import { upperHex } from "../../encoding/escape.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import type { RString } from "../../object/string.ts";
import { moduleNamed } from "../../object/world.ts";
import { invoke } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escapeHtml } from "./html.ts";

function percentEncode(string: RString, space: string): RString {
  const encode = (byte: string): string => (byte === " " ? space : `%${upperHex(byte.charCodeAt(0), 2)}`);
  return string.derive(string.bytes.replace(space === "+" ? /[^\w.~*-]/g : /[^\w.~-]/g, encode));
}

const ESCAPERS: readonly [names: string[], escape: (string: RString) => RString][] = [
  [["escapeHTML", "escape_html", "h"], escapeHtml],
  [["escape"], (string) => percentEncode(string, "+")],
  [["escapeURIComponent", "escape_uri_component"], (string) => percentEncode(string, "%20")],
];

// cgi/escape.rb defines all of these in Ruby, and keeps the cases that are not compatible with ASCII.
defineExtension("cgi/escape", (library) => {
  library.class("CGI");
  library.module("CGI::Escape");
  const native = library.module("CGI::EscapeExt");
  for (const [names, escape] of ESCAPERS) {
    native.method(names, [param.string], (self, string) => {
      if (string.encoding.asciiCompatible) return escape(string);
      const { body } = moduleNamed("CGI::Escape").methods.get(names[0])!;
      return typeof body === "object" ? invoke(body, self, [string], undefined, null) : null;
    });
  }
  library.setup(() => {
    for (const target of [moduleNamed("CGI"), singletonClassOf(moduleNamed("CGI"))]) {
      applyChange({ kind: "include", target, module: moduleNamed("CGI::EscapeExt") });
    }
  });
});
