import { argumentError, rubyError } from "../../object/errors.ts";
import { binaryString } from "../../object/string.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { SERIALIZERS, STRING_QUERIES, queryString, serialize } from "./parser.ts";

defineExtension("prism/parser", (library) => {
  library.module("Prism");
  const parser = library.module("Prism::LibRubyParser");
  for (const name of SERIALIZERS) {
    parser.singletonMethod(`serialize_${name}`, [param.string, param.string], (_, source, options) => {
      const result = serialize(name, source.bytes, options.bytes);
      if (result === null) throw rubyError("SystemStackError", "The source is too deep or too large to parse");
      return binaryString(result);
    });
  }
  for (const name of STRING_QUERIES) {
    parser.singletonMethod(`${name}?`, [param.string], (_, text) => {
      const answer = queryString(name, text.bytes, text.encoding.name);
      if (answer === null) throw argumentError("Invalid or non ascii-compatible encoding");
      return answer;
    });
  }
});
