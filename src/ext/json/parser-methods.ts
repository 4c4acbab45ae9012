import { BINARY, UTF_8 } from "../../encoding/encoding.ts";
import { RBasic } from "../../object/basic.ts";
import { checkFrozen } from "../../object/errors.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RModule } from "../../object/module.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { asciiString, newString, RString } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { inspect, respondsTo } from "../../vm/conversion.ts";
import type { Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { isWarningOn } from "../../vm/warnings.ts";
import { deprecated, countFrom, forEachOption } from "./library.ts";
import { ParseOptions } from "./parse-options.ts";
import { Parser } from "./parser.ts";
import { QuickReader } from "./quick-reader.ts";

class RParserConfig extends RBasic {
  options: ParseOptions = new ParseOptions();
}

export function declareParser(library: Library): void {
  library.module("JSON");
  library.module("JSON::Ext");
  library
    .class("JSON::Ext::Parser")
    .singletonMethod("parse", [param.string, param.value], (_, source, options) => parse(source, optionsFrom(options)));

  const config = library.class<RParserConfig>("JSON::Ext::ParserConfig", {
    allocate: (shape) => new RParserConfig(shape),
  });
  config.method("initialize", [param.value], (self, options) => {
    checkFrozen(self);
    self.options = optionsFrom(options);
    return self;
  });
  config.method("parse", [param.string], (self, source) => parse(source, self.options));
}

function optionsFrom(given: Value): ParseOptions {
  const options = new ParseOptions();
  if (given === null) return options;
  forEachOption(given, (name, value) => {
    const on = isTruthy(value);
    if (name === "max_nesting") options.maxNesting = countFrom(value);
    else if (name === "allow_nan") options.allowNan = on;
    else if (name === "allow_trailing_comma") options.allowTrailingComma = on;
    else if (name === "allow_control_characters") options.allowControlCharacters = on;
    else if (name === "allow_duplicate_key") options.allowDuplicateKey = on;
    else if (name === "symbolize_names") options.symbolizeNames = on;
    else if (name === "freeze") options.freeze = on;
    else if (name === "on_load") options.onLoad = on ? value : null;
    else if (name === "decimal_class") options.decimalClass = on ? value : null;
  });
  return options;
}

function parse(source: RString, options: ParseOptions): Outcome {
  const isUtf8 = source.encoding === UTF_8 || source.encoding === BINARY || source.isAscii;
  const isPlain = isUtf8 && options.onLoad === null && options.decimalClass === null;
  const document = isPlain ? new QuickReader(source.bytes, options).document() : undefined;
  return document === undefined ? parseInFull(source, isUtf8, options) : document;
}

function* parseInFull(source: RString, isUtf8: boolean, options: ParseOptions): Task {
  const text = isUtf8 ? source : ((yield send(source, "encode", asciiString("UTF-8"))) as RString);
  const parser = new Parser(text.bytes, options);
  for (;;) {
    let value = parser.next();
    if (parser.newKeys.length > 0) for (const key of parser.newKeys.splice(0)) yield send(options.onLoad, "call", key);
    if (parser.decimal !== null) value = yield* makeDecimal(options.decimalClass, newString(parser.decimal));
    parser.decimal = null;
    if (options.freeze) freeze(value);
    if (options.onLoad !== null) value = yield send(options.onLoad, "call", value);
    parser.resume();
    if (parser.accept(value)) return yield* reportDuplicates(parser, options, value);
  }
}

/** A class without `try_convert` or `new`, such as Rational, is made by the function of its name. */
function* makeDecimal(klass: Value, text: RString): Task {
  for (const name of ["try_convert", "new"]) if (yield* respondsTo(klass, name)) return yield send(klass, name, text);
  const path = klass instanceof RModule && klass.name !== null ? klass.name.split("::") : ["Float"];
  const name = path.pop()!;
  const kernel = moduleNamed("Kernel");
  return yield send(
    path.length === 0 ? kernel : yield send(kernel, "const_get", newString(path.join("::"))),
    name,
    text,
  );
}

function* reportDuplicates(parser: Parser, options: ParseOptions, document: Value): Task {
  if (options.allowDuplicateKey === null && !isWarningOn("deprecated")) return document;
  for (const [key, position] of parser.duplicates) {
    const shown = yield* inspect(key);
    if (options.allowDuplicateKey === false) parser.fail(`duplicate key ${shown.bytes}`, position);
    const advice = "This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`";
    yield* deprecated(
      `detected duplicate key ${shown.text} in JSON object. ${advice} ${parser.placeOf(position).text}`,
    );
  }
  return document;
}
