import type { ByteString } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { RString, binaryString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { methodOf } from "../../object/class-of.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { send } from "../../vm/call.ts";
import { asString, mayConvert, toInt, tryArray } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { replaceResult } from "../../vm/results.ts";
import { warn } from "../../vm/warnings.ts";
import { format } from "../format/format.ts";
import { plainText } from "../string/plain-text.ts";
import { needsEncoding } from "./format.ts";
import { separators } from "./globals.ts";
import type { RIO } from "./io.ts";
import { beginWrite, checkWritable } from "./output.ts";

// The printing methods of anything that has `write`.

function endsLine(line: RString): boolean {
  return line.encoding.asciiCompatible
    ? line.byteLength > 0 && line.byteAt(line.byteLength - 1) === 10
    : line.bytes.endsWith(line.encoding.fromAscii("\n"));
}

export function* thenGive(task: Task<unknown>, result: Value): Task {
  yield* task;
  return result;
}

/** Writes a line and its end in one call, so that threads cannot separate them. */
export function* writeLine(target: Value, line: RString, addsNewline: boolean = !endsLine(line)): Task<void> {
  const waiting = writesDirectly(target)?.(target, line, addsNewline ? "\n" : "");
  if (waiting !== undefined) return waiting === null ? undefined : yield* waiting;
  const newline = separators().newline;
  if (!addsNewline) yield send(target, "write", line);
  else if (methodOf(target, "write")?.body.signature.arity !== 1) yield send(target, "write", line, newline);
  else for (const part of [line, newline]) yield send(target, "write", part);
}

/** Whatever has a builtin `write` that would do no more than pass these bytes on. */
export interface DirectOutput {
  /** The rest of the job if it has to wait, or null. Undefined, with nothing written, if the text needs `write`. */
  writeDirectly(text: RString, ending: ByteString): Task<void> | null | undefined;
}

const writesDirectly = builtinFinder("write", { "IO#write": writeToIO, "StringIO#write": writeToOther });

function writeToIO(target: Value, text: RString, ending: ByteString): Task<void> | null | undefined {
  if (text.byteLength === 0 && ending === "") return null;
  const writer = checkWritable(target as RIO);
  if (needsEncoding(writer, text) || writer.format.external?.asciiCompatible === false) return undefined;
  return beginWrite(writer, text.bytes + ending);
}

function writeToOther(target: Value, text: RString, ending: ByteString): Task<void> | null | undefined {
  return (target as unknown as DirectOutput).writeDirectly(text, ending);
}

/** Writes as many values as need no call and no wait, and leaves the others to `goOn`. */
function writeEach(target: Value, values: readonly Value[], asLines: boolean, goOn: (rest: Value[]) => Task): Outcome {
  const write = writesDirectly(target);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const text = write && plainText(value);
    const isPlain = text !== undefined && (!asLines || text === value || !mayConvert(value, "to_ary"));
    const waiting = isPlain ? write!(target, text, asLines && !endsLine(text) ? "\n" : "") : undefined;
    if (waiting === undefined) return goOn(values.slice(index));
    if (waiting !== null) return finishThen(waiting, values.slice(index + 1), goOn);
  }
  return null;
}

function* finishThen(waiting: Task<void>, rest: Value[], goOn: (rest: Value[]) => Task): Task {
  yield* waiting;
  return yield* goOn(rest);
}

function* putsEach(target: Value, args: Value[]): Task {
  const open = new Set<Value>();
  const stack = [{ owner: null as Value, list: new RArray(args), index: 0 }];
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    if (top.index >= top.list.elements.length) {
      open.delete(stack.pop()!.owner);
      continue;
    }
    const item = top.list.elements[top.index++];
    const list =
      item instanceof RArray || (!(item instanceof RString) && mayConvert(item, "to_ary"))
        ? yield* tryArray(item)
        : null;
    if (list === null) yield* writeLine(target, yield* asString(item));
    else if (open.has(list)) yield* writeLine(target, newString("[...]"));
    else {
      open.add(list);
      stack.push({ owner: list, list, index: 0 });
    }
  }
  return null;
}

export function puts(target: Value, args: Value[]): Outcome {
  const first = args[0];
  if (args.length === 0) return writeAll(target, [separators().newline]);
  const isList =
    args.length === 1 &&
    first instanceof RArray &&
    first.elements.every((item) => !(item instanceof RBasic) || item instanceof RString);
  return writeEach(target, isList ? first.elements : args, true, (rest) => putsEach(target, rest));
}

function* sendEach(target: Value, values: readonly Value[]): Task {
  for (const value of values) yield send(target, "write", value);
  return null;
}

/** Calls `write` with each value. */
function writeAll(target: Value, values: readonly Value[]): Outcome {
  return writeEach(target, values, false, (rest) => sendEach(target, rest));
}

export function print(target: Value, args: Value[], cell: Cell): Outcome {
  const { field, output } = separators();
  const items = args.length === 0 ? [cell.lastLine] : args;
  return field === null && output === null ? writeAll(target, items) : printSeparated(target, items, field, output);
}

function* printSeparated(target: Value, items: Value[], field: Value, output: Value): Task {
  if (items.length > 1 && field !== null) yield* warn("$, is set to non-nil value", "deprecated");
  const parts = field === null ? items : items.flatMap((item) => [field, item]).slice(1);
  return yield* sendEach(target, output === null ? parts : [...parts, output]);
}

/** `<<` */
export function writeOne(target: Value, value: Value): Outcome {
  const text = plainText(value);
  const waiting = text && writesDirectly(target)?.(target, text, "");
  if (waiting === undefined) return replaceResult(send(target, "write", value), target);
  return waiting === null ? target : thenGive(waiting, target);
}

export function printf(target: Value, args: Value[]): Outcome {
  if (args.length === 0) return null;
  const text = format(args[0], args.slice(1));
  return text instanceof RString ? writeAll(target, [text]) : writeFormatted(target, text);
}

function* writeFormatted(target: Value, formatting: Task): Task {
  return yield* sendEach(target, [yield* formatting]);
}

export function* putc(target: Value, char: Value): Task {
  const string =
    char instanceof RString
      ? char.substring(0, char.byteOffset(1))
      : binaryString(String.fromCharCode((yield* toInt(char)) & 0xff));
  yield send(target, "write", string);
  return char;
}
