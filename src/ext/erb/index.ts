import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { convert } from "../../vm/conversion.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escapeHtml } from "../cgi/html.ts";

function* convertAndEscape(value: Value): Task {
  const string = yield* convert(value, "to_s", "String", (result) => result instanceof RString);
  if (string.encoding.asciiCompatible) return escapeHtml(string);
  return yield send(yield send(classes.Object, "const_get", symbol("CGI")), "escapeHTML", string);
}

defineExtension("erb/escape", (library) => {
  library.class("ERB");
  library
    .module("ERB::Escape")
    .moduleFunction("html_escape", [param.value], (_, value) =>
      value instanceof RString && value.encoding.asciiCompatible ? escapeHtml(value) : convertAndEscape(value),
    );
});
