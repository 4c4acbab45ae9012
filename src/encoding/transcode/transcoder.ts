import { BINARY, type Encoding, UTF_8 } from "../encoding.ts";
import type { ByteString } from "../text.ts";
import { decodeText } from "./charset.ts";
import { type Decorator, type DecoratorName, DECORATORS } from "./decorators.ts";
import { type Step, stepBetween } from "./steps.ts";

export interface TranscodeOptions {
  replaceInvalid?: boolean;
  /** What to do with a character that the destination lacks, instead of failing. */
  onUndefined?: "replace" | "reference";
  decorators?: readonly DecoratorName[];
}

export interface ConversionFailure {
  kind: "invalid_byte_sequence" | "incomplete_input" | "undefined_conversion";
  /** The two sides of the step that failed. */
  source: Encoding;
  destination: Encoding;
  bytes: ByteString;
  /** Bytes that were read past the error and will be read again. */
  readAgain: ByteString;
}

const ASCII_RUN = /[\0-\x7f]+/y;

/**
 * Converts a stream of bytes along a path of encodings. `write` adds input, `run` converts up to the next failure,
 * and `output` collects the result. After a failure, `run` goes on from the bytes that follow it.
 */
export class Transcoder {
  output: ByteString = "";
  /** In `insertionEncoding`. */
  replacement: ByteString;
  /** The last ASCII-compatible encoding on the path, where decorators and replacements apply. */
  readonly insertionEncoding: Encoding;
  private input: ByteString = "";
  private offset = 0;
  private finished = false;
  private readonly steps: Step[];
  /** The position of the first step after `insertionEncoding`. */
  private readonly insertionPoint: number;
  private readonly decorators: Decorator[];
  /** Every step up to the insertion point lets ASCII through at once and unchanged. */
  private readonly passesAscii: boolean;

  /** An empty path only decorates. */
  constructor(
    readonly path: readonly Encoding[],
    readonly options: TranscodeOptions,
  ) {
    this.steps = path.slice(1).map((destination, i) => stepBetween(path[i], destination));
    const lastCompatible = path.findLastIndex((encoding) => encoding.asciiCompatible);
    this.insertionPoint = Math.max(0, lastCompatible);
    this.insertionEncoding = path[lastCompatible] ?? BINARY;
    this.replacement = this.insertionEncoding === UTF_8 ? UTF_8.bytesOf(0xfffd)! : "?";
    this.decorators = (options.decorators ?? []).map((name) => DECORATORS[name]());
    this.passesAscii = path.slice(0, lastCompatible + 1).every((on) => on.asciiCompatible && on.name !== "UTF8-MAC");
  }

  write(bytes: ByteString): void {
    this.input = this.input.slice(this.offset) + bytes;
    this.offset = 0;
  }

  /** Removes the input that has not been converted, except for its first `keep` bytes. */
  takeInput(keep: number): ByteString {
    const rest = this.input.slice(this.offset + keep);
    this.input = this.input.substr(this.offset, keep);
    this.offset = 0;
    return rest;
  }

  takeOutput(limit: number = Infinity): ByteString {
    const taken = this.output.slice(0, limit);
    this.output = this.output.slice(taken.length);
    return taken;
  }

  /**
   * Converts the input, stopping early once there are more than `outputLimit` bytes of output.
   * If `partial`, more input may follow, so an unfinished character is left to wait for it.
   */
  run(partial: boolean, outputLimit: number = Infinity): ConversionFailure | undefined {
    const { input } = this;
    const first = this.steps.at(0);
    while (this.offset < input.length) {
      if (this.output.length > outputLimit) return undefined;
      const start = this.offset;
      ASCII_RUN.lastIndex = start;
      if (first === undefined || (this.passesAscii && outputLimit === Infinity && ASCII_RUN.test(input))) {
        this.offset = first === undefined ? input.length : ASCII_RUN.lastIndex;
        this.feed(this.insertionPoint, input.slice(start, this.offset));
        continue;
      }
      const unit = first.read(input, start);
      if (typeof unit === "number") {
        const failure = this.feed(0, input.slice(start, (this.offset += unit)));
        if (failure !== undefined) return failure;
        continue;
      }
      if (unit.incomplete && partial) return undefined;
      this.offset += unit.length;
      if (this.options.replaceInvalid) this.insert(this.replacement);
      else {
        const kind = unit.incomplete ? "incomplete_input" : "invalid_byte_sequence";
        return failureOf(first, kind, input.slice(start, this.offset), input.substr(this.offset, unit.lookahead));
      }
    }
    return partial ? undefined : this.finish();
  }

  /** Adds bytes in `insertionEncoding` to the output, undecorated. */
  insert(bytes: ByteString): void {
    this.convertFrom(
      this.insertionPoint,
      this.decorators.reduce((start, decorator) => decorator.apply(start), "") + bytes,
    );
  }

  private finish(): ConversionFailure | undefined {
    if (this.finished) return undefined;
    this.finished = true;
    let failure: ConversionFailure | undefined;
    for (let position = 0; position <= this.steps.length; position++) {
      if (position === this.insertionPoint) {
        this.insert(this.decorators.reduce((bytes, decorator) => decorator.apply(bytes) + decorator.finish(), ""));
      }
      if (position < this.steps.length) failure ??= this.feed(position + 1, this.steps[position].finish());
    }
    return failure;
  }

  /** Sends whole characters into the step at `position`, by way of the decorators if they come just before it. */
  private feed(position: number, bytes: ByteString): ConversionFailure | undefined {
    if (position === this.insertionPoint) for (const decorator of this.decorators) bytes = decorator.apply(bytes);
    return this.convertFrom(position, bytes);
  }

  private convertFrom(position: number, bytes: ByteString): ConversionFailure | undefined {
    if (position === this.steps.length) {
      this.output += bytes;
      return undefined;
    }
    const step = this.steps[position];
    for (let offset = 0; offset < bytes.length;) {
      const unit = step.read(bytes, offset);
      const char = bytes.slice(offset, (offset += typeof unit === "number" ? unit : unit.length));
      const converted = typeof unit === "number" ? step.convert(char) : undefined;
      const failure = converted === undefined ? this.undefinedIn(position, char) : this.feed(position + 1, converted);
      if (failure !== undefined) return failure;
    }
    return undefined;
  }

  private undefinedIn(position: number, char: ByteString): ConversionFailure | undefined {
    const step = this.steps[position];
    const { onUndefined } = this.options;
    // A character that is not in Unicode has no numeric reference.
    if (onUndefined === undefined || (onUndefined === "reference" && step.destination === UTF_8)) {
      return failureOf(step, "undefined_conversion", char, "");
    }
    if (position >= this.insertionPoint) this.convertFrom(position, "?");
    else if (onUndefined === "replace") this.insert(this.replacement);
    else this.insert(`&#x${decodeText(char, step.source).codePointAt(0)!.toString(16).toUpperCase()};`);
    return undefined;
  }
}

function failureOf(
  { source, destination }: Step,
  kind: ConversionFailure["kind"],
  bytes: ByteString,
  readAgain: ByteString,
): ConversionFailure {
  return { kind, source, destination, bytes, readAgain };
}
