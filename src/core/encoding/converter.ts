import { BINARY, type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { type DecoratorName, DECORATORS } from "../../encoding/transcode/decorators.ts";
import { asciiCompatibleCounterpart } from "../../encoding/transcode/steps.ts";
import { type ConversionFailure, Transcoder } from "../../encoding/transcode/transcoder.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { argumentError, arityError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { asciiString, binaryString, RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { toInt, toStr, tryArray } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { prepareChange } from "../string/class.ts";
import { encodingObject, encodingOrNil } from "./encoding-object.ts";
import { conversionError } from "./errors.ts";
import { checkUnbroken, conversionOptions, type ConversionOptions, NO_CONVERSION_OPTIONS } from "./options.ts";
import { bytesIn, openTranscoder, requirePath, toSide } from "./transcode.ts";

type Status = ConversionFailure["kind"] | "source_buffer_empty" | "destination_buffer_full" | "finished";

class RConverter extends RBasic {
  opened: Transcoder | null = null;
  status: Status = "source_buffer_empty";
  failure: ConversionFailure | undefined = undefined;
  /** How many bytes `putback` can still return. */
  returnable: number = 0;

  get transcoder(): Transcoder {
    if (this.opened === null) throw typeError("uninitialized encoding converter");
    return this.opened;
  }

  /** Converts as much as it can, and gives the output and the input that it did not consume. */
  step(input: ByteString, partial: boolean, limit: number): { output: RString; rest: ByteString } {
    const { transcoder } = this;
    transcoder.write(input);
    this.failure = transcoder.run(partial, limit);
    const output = new RString(transcoder.takeOutput(limit), transcoder.path.at(-1) ?? BINARY);
    const isFull = transcoder.output !== "";
    this.status =
      this.failure?.kind ?? (isFull ? "destination_buffer_full" : partial ? "source_buffer_empty" : "finished");
    this.returnable = this.failure?.readAgain.length ?? 0;
    return { output, rest: this.status === "source_buffer_empty" ? "" : transcoder.takeInput(this.returnable) };
  }

  get error(): RException | null {
    return this.failure === undefined ? null : conversionError(this.failure, this.transcoder.path);
  }

  convert(input: ByteString, partial: boolean): RString {
    const { output } = this.step(input, partial, Infinity);
    const { error } = this;
    if (error !== null) throw error;
    return output;
  }
}

const converter = core.class<RConverter>("Encoding::Converter", { allocate: (shape) => new RConverter(shape) });

const FLAGS = {
  INVALID_MASK: 0xf,
  INVALID_REPLACE: 0x2,
  UNDEF_MASK: 0xf0,
  UNDEF_REPLACE: 0x20,
  UNDEF_HEX_CHARREF: 0x30,
  PARTIAL_INPUT: 0x20000,
  AFTER_OUTPUT: 0x40000,
  UNIVERSAL_NEWLINE_DECORATOR: 0x100,
  CRLF_NEWLINE_DECORATOR: 0x1000,
  CR_NEWLINE_DECORATOR: 0x2000,
  LF_NEWLINE_DECORATOR: 0x4000,
  XML_TEXT_DECORATOR: 0x8000,
  XML_ATTR_CONTENT_DECORATOR: 0x10000,
  XML_ATTR_QUOTE_DECORATOR: 0x100000,
};

for (const [name, value] of Object.entries(FLAGS)) converter.constant(name, () => value);

function optionsOfFlags(flags: number): ConversionOptions {
  const undef = flags & FLAGS.UNDEF_MASK;
  const flagOf = (name: string): number =>
    FLAGS[`${name.replace("_escape", "").toUpperCase()}_DECORATOR` as keyof typeof FLAGS];
  return {
    replaceInvalid: (flags & FLAGS.INVALID_MASK) === FLAGS.INVALID_REPLACE,
    onUndefined:
      undef === FLAGS.UNDEF_REPLACE ? "replace" : undef === FLAGS.UNDEF_HEX_CHARREF ? "reference" : undefined,
    decorators: (Object.keys(DECORATORS) as DecoratorName[]).filter((name) => (flags & flagOf(name)) !== 0),
  };
}

function* open(
  source: Value,
  destination: Value,
  flags: Value | undefined,
  keywords: RHash | undefined,
): Task<Transcoder> {
  const options = isTruthy(flags ?? null) ? optionsOfFlags(yield* toInt(flags!)) : yield* conversionOptions(keywords);
  return openTranscoder(yield* toSide(source), yield* toSide(destination), options);
}

/** Takes the form that `convpath` gives. */
function* openPath(steps: RArray): Task<Transcoder> {
  const path: Encoding[] = [];
  const decorators: DecoratorName[] = [];
  for (const step of steps.elements.slice()) {
    const pair = yield* tryArray(step);
    if (pair === null) {
      const { text } = yield* toStr(step);
      if (!Object.hasOwn(DECORATORS, text)) throw argumentError(`decoration failed: ${text}`);
      decorators.push(text as DecoratorName);
    } else {
      if (pair.elements.length !== 2) throw argumentError("not a 2-element array");
      const [source, destination] = pair.elements;
      path.pop();
      path.push(...requirePath(yield* toSide(source), yield* toSide(destination), NO_CONVERSION_OPTIONS));
    }
  }
  return new Transcoder(path, { decorators });
}

function describePath({ path, options, insertionEncoding }: Transcoder): RArray {
  const steps: Value[] = path.slice(1).map((to, i) => new RArray([encodingObject(path[i]), encodingObject(to)]));
  steps.splice(Math.max(0, path.lastIndexOf(insertionEncoding)), 0, ...(options.decorators ?? []).map(asciiString));
  return new RArray(steps);
}

converter.method(
  "initialize",
  [param.value, param.optionalValue, param.optionalValue, param.keywords],
  function* (self, source, destination, flags, keywords) {
    if (self.opened !== null) throw typeError("already initialized");
    if (destination === undefined && !(source instanceof RArray)) throw arityError(1, 2, 3);
    self.opened = yield* destination === undefined
      ? openPath(source as RArray)
      : open(source, destination, flags, keywords);
    return self;
  },
);

converter.singletonMethod(
  "search_convpath",
  [param.value, param.value, param.optionalValue, param.keywords],
  function* (_class, source, destination, flags, keywords) {
    return describePath(yield* open(source, destination, flags, keywords));
  },
);

converter.singletonMethod("asciicompat_encoding", [param.value], function* (_class, value) {
  const side = yield* toSide(value);
  return encodingOrNil(typeof side === "string" ? null : asciiCompatibleCounterpart(side));
});

converter.method("convpath", [], (self) => describePath(self.transcoder));
converter.method("source_encoding", [], (self) => encodingOrNil(self.transcoder.path.at(0)));
converter.method("destination_encoding", [], (self) => encodingOrNil(self.transcoder.path.at(-1)));
converter.method("last_error", [], (self) => self.error);
converter.method("finish", [], (self) => self.convert("", false));

converter.method("inspect", [], (self) => {
  const path = self.opened?.path;
  const sides = path === undefined ? "uninitialized" : `${path.at(0)?.name ?? ""} to ${path.at(-1)?.name ?? ""}`;
  return asciiString(`#<${className(self)}: ${sides}>`);
});

converter.method("==", [param.value], (self, other) => {
  const summary = ({ path, options, replacement }: Transcoder): string =>
    JSON.stringify([
      path.map(({ name }) => name),
      !options.replaceInvalid,
      options.onUndefined,
      options.decorators,
      replacement,
    ]);
  return other instanceof RConverter
    ? other.opened !== null && summary(self.transcoder) === summary(other.opened)
    : null;
});

converter.method("convert", [param.string], (self, input) => {
  if (self.status === "finished") throw argumentError("converter already finished");
  return self.convert(input.bytes, true);
});

const optionalLong = param.optional(param.nullable(param.long));

converter.method(
  "primitive_convert",
  [param.nullable(param.string), param.string, optionalLong, optionalLong, param.optionalValue, param.keywords],
  function* (self, source, destination, givenOffset, size, flags, keywords) {
    const options = flags instanceof RHash ? flags : keywords;
    const partial =
      options === undefined
        ? ((yield* toInt(flags ?? 0)) & FLAGS.PARTIAL_INPUT) !== 0
        : isTruthy(options.getSymbol(symbol("partial_input")) ?? false);
    yield* prepareChange(destination);
    if (source !== null && source.byteLength > 0) yield* prepareChange(source);
    const offset = givenOffset ?? destination.byteLength;
    if (offset < 0) throw argumentError("negative output_byteoffset");
    if (offset > destination.byteLength) throw argumentError("output_byteoffset too big");
    if ((size ?? 0) < 0) throw argumentError("negative output_bytesize");
    const { output, rest } = self.step(source?.bytes ?? "", partial, size ?? Infinity);
    if (source !== null) source.bytes = rest;
    destination.splice(Math.min(offset, destination.byteLength), destination.byteLength, output.bytes);
    if (self.transcoder.path.length > 0) destination.encoding = output.encoding;
    return symbol(self.status);
  },
);

converter.method("primitive_errinfo", [], ({ status, failure }) => {
  if (failure === undefined) return new RArray([symbol(status), null, null, null, null]);
  const { source, destination, bytes, readAgain } = failure;
  return new RArray([symbol(status), ...[source.name, destination.name, bytes, readAgain].map(binaryString)]);
});

converter.method("putback", [optionalLong], (self, most) => {
  const { transcoder } = self;
  const kept = self.returnable - Math.max(0, Math.min(most ?? Infinity, self.returnable));
  const bytes = self.returnable === 0 ? "" : transcoder.takeInput(kept);
  self.returnable = kept;
  return new RString(bytes, transcoder.path.at(0) ?? BINARY);
});

converter.method("insert_output", [param.string], ({ transcoder }, string) => {
  transcoder.insert(bytesIn(string, transcoder.insertionEncoding));
  return null;
});

converter.method(
  "replacement",
  [],
  ({ transcoder: { replacement, insertionEncoding } }) =>
    new RString(replacement, replacement === "?" ? US_ASCII : insertionEncoding),
);

converter.method("replacement=", [param.string], ({ transcoder }, replacement) => {
  transcoder.replacement = bytesIn(checkUnbroken(replacement), transcoder.insertionEncoding);
  return replacement;
});
