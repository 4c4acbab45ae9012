import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, encodeUtf8 } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { isKindOf, realClassOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { argumentError, isError, withInspected } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { RHash } from "../../object/hash.ts";
import { type Task, settle } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { invoke, sendWith } from "../../vm/call.ts";
import { checkSend, respondsTo, tryString } from "../../vm/conversion.ts";
import { getGlobal } from "../../vm/globals.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { backtraceOptions, callerLocations } from "./backtrace.ts";
import { faultyLines, loadSuggestions, underlinedSource } from "./hints.ts";

// How an exception is printed: `detailed_message`, `full_message` and the text of an uncaught error.

const HIGHLIGHT = symbol("highlight");
const ORDER = symbol("order");
const BOLD = "\x1b[1m";
const UNDERLINE = "\x1b[1;4m";
const RESET = "\x1b[m";
/** How many lines of a stack overflow's backtrace are shown before and after the gap. */
const OVERFLOW_HEAD = 8;
const OVERFLOW_TAIL = 4;

interface Style {
  readonly highlight: boolean;
  readonly innermostLast: boolean;
  /** What `detailed_message` is given. */
  readonly keywords: RHash;
}

/** Adds the class's name to the first line of a message. */
function decorate(error: RException, message: ByteString, highlight: boolean): ByteString {
  const klass = realClassOf(error);
  const name = encodeUtf8(className(error));
  if (message === "") {
    const text = klass === classNamed("RuntimeError") ? "unhandled exception" : name;
    return highlight ? UNDERLINE + text + RESET : text;
  }
  const [first, ...rest] = message.split("\n");
  const suffix = name.startsWith("#") ? "" : highlight ? ` (${UNDERLINE}${name}${RESET}${BOLD})` : ` (${name})`;
  if (rest.length === 1 && rest[0] === "" && suffix !== "") rest.pop();
  return [first + suffix, ...rest].map((line) => (highlight && line !== "" ? BOLD + line + RESET : line)).join("\n");
}

function highlightOption(keywords: RHash | undefined): boolean | null {
  const highlight = keywords?.getSymbol(HIGHLIGHT) ?? null;
  if (highlight === null || typeof highlight === "boolean") return highlight;
  throw withInspected(argumentError("expected true or false as highlight: "), highlight);
}

/** An error while describing an error must not hide it. */
function* quietly(task: Task<Value | undefined>): Task {
  try {
    return (yield* task) ?? null;
  } catch (thrown) {
    if (thrown instanceof RException) return null;
    throw thrown;
  }
}

function* detailedMessage(error: RException, { keywords }: Style): Task {
  if (!(yield* respondsTo(error, "detailed_message", true))) return null;
  return yield* tryString(yield sendWith(error, "detailed_message", [], keywords.copy(), null));
}

function* backtraceLines(error: RException): Task<ByteString[]> {
  const lines = yield* quietly(checkSend(error, "backtrace"));
  if (lines instanceof RString) return [lines.bytes];
  return lines instanceof RArray ? lines.elements.flatMap((line) => (line instanceof RString ? [line.bytes] : [])) : [];
}

function* currentPlace(): Task<ByteString> {
  const [place] = yield* callerLocations(1);
  if (place !== undefined) return encodeUtf8(`${place.path}:${place.line}:in 'full_message'`);
  const program = yield* settle(getGlobal("$0"));
  return program instanceof RString ? program.bytes : "rutile";
}

function callerLines(error: RException, callers: ByteString[], innermostLast: boolean): ByteString[] {
  const width = String(callers.length).length;
  const lines = callers.map(
    (caller, index) => `\t${innermostLast ? `${String(index + 1).padStart(width)}: ` : ""}from ${caller}\n`,
  );
  const { limit } = backtraceOptions();
  const elide = (start: number, count: number): unknown => lines.splice(start, count, `\t ... ${count} levels...\n`);
  if (limit >= 0 && lines.length > limit + 1) elide(limit, lines.length - limit);
  else if (isError(error, "SystemStackError") && lines.length > OVERFLOW_HEAD + OVERFLOW_TAIL + 5) {
    elide(OVERFLOW_HEAD, lines.length - OVERFLOW_HEAD - OVERFLOW_TAIL);
  }
  return innermostLast ? lines.reverse() : lines;
}

function* describeOne(error: RException, style: Style): Task<ByteString> {
  const [place = yield* currentPlace(), ...callers] = yield* backtraceLines(error);
  const detailed = yield* quietly(detailedMessage(error, style));
  const name = encodeUtf8(className(error));
  const message =
    detailed instanceof RString && detailed.bytes ? detailed.bytes : style.highlight ? UNDERLINE + name + RESET : name;
  const heading = `${place}: ${message}`;
  const lines = callerLines(error, callers, style.innermostLast).join("");
  if (style.innermostLast) return lines + terminated(heading);
  return terminated(heading) + lines;
}

/** Only a message of one line may supply its own line end. */
function terminated(text: ByteString): ByteString {
  return text.indexOf("\n") === text.length - 1 ? text : `${text}\n`;
}

function* fullMessage(error: RException, style: Style): Task<RString> {
  const chain = new Set([error]);
  for (const { cause } of chain) if (cause instanceof RException) chain.add(cause);
  const parts: ByteString[] = [];
  for (const link of chain) {
    if (link === error || !isError(link, "SystemExit")) parts.push(yield* describeOne(link, style));
  }
  if (!style.innermostLast) return new RString(parts.join(""), UTF_8);
  const title = style.highlight ? `${BOLD}Traceback${RESET}` : "Traceback";
  return new RString(`${title} (most recent call last):\n${parts.reverse().join("")}`, UTF_8);
}

function* stderrIsTerminal(): Task<boolean> {
  const stderr = yield* settle(getGlobal("$stderr"));
  return isKindOf(stderr, classNamed("IO")) && isTruthy(yield* quietly(checkSend(stderr, "tty?")));
}

function* styleFor(keywords: RHash = new RHash()): Task<Style> {
  const highlight = highlightOption(keywords) ?? (yield* stderrIsTerminal());
  const order = keywords.getSymbol(ORDER) ?? null;
  if (order !== null && order !== symbol("top") && order !== symbol("bottom")) {
    throw withInspected(argumentError("expected :top or :bottom as order: "), order);
  }
  keywords.setSymbol(HIGHLIGHT, highlight);
  return { highlight, innermostLast: order === symbol("bottom"), keywords };
}

/** What is written to stderr about an exception that nothing rescued. */
export function* errorReport(error: RException): Task<RString> {
  return yield* fullMessage(error, yield* styleFor());
}

const exception = core.class<RException>("Exception");

exception.singletonMethod("to_tty?", [], stderrIsTerminal);

exception.method("full_message", [param.keywords], function* (self, keywords) {
  return yield* fullMessage(self, yield* styleFor(keywords));
});

exception.method("detailed_message", [param.keywords], function* (self, keywords) {
  const highlight = highlightOption(keywords) ?? false;
  const suggesting = yield* loadSuggestions(self, keywords);
  if (suggesting !== null) return yield invoke(suggesting.body, self, [], keywords, null);
  const message = yield* tryString((yield* checkSend(self, "message")) ?? null);
  const bytes = message?.bytes ?? "";
  const source = encodeUtf8(yield* underlinedSource(self, keywords));
  const hint = highlight ? source.replace(/.+/g, (line) => BOLD + line + RESET) : source;
  return new RString(
    faultyLines(self, bytes, keywords) + decorate(self, bytes, highlight) + hint,
    message?.encoding ?? UTF_8,
  );
});
