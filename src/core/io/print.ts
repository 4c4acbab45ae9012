import { RArray } from "../../object/array.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { RString, binaryString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { methodOf } from "../../object/class-of.ts";
import { send } from "../../vm/call.ts";
import { asString, mayConvert, toInt, toStr, tryArray } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import { warn } from "../../vm/warnings.ts";
import { formatString } from "../format/format.ts";
import { needsEncoding } from "./format.ts";
import { separators } from "./globals.ts";
import { RIO } from "./io.ts";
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
  const newline = separators().newline;
  if (!addsNewline) yield send(target, "write", line);
  else if (methodOf(target, "write")?.body.signature.arity !== 1) yield send(target, "write", line, newline);
  else for (const part of [line, newline]) yield send(target, "write", part);
}

function* putsEach(target: Value, args: Value[]): Task {
  if (args.length === 0) yield send(target, "write", separators().newline);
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
  const line = args[0];
  if (args.length === 1 && line instanceof RString && target instanceof RIO && hasBuiltin(target, "write")) {
    const writer = checkWritable(target);
    if (writer.format.external === null && !needsEncoding(writer, line)) {
      const rest = beginWrite(writer, endsLine(line) ? line.bytes : `${line.bytes}\n`);
      return rest === null ? null : thenGive(rest, null);
    }
  }
  return putsEach(target, args);
}

export function* print(target: Value, args: Value[], cell: Cell): Task {
  const { field, output } = separators();
  if (args.length > 1 && field !== null) yield* warn("$, is set to non-nil value", "deprecated");
  const items = args.length === 0 ? [cell.lastLine] : args;
  for (let index = 0; index < items.length; index++) {
    if (index > 0 && field !== null) yield send(target, "write", field);
    yield send(target, "write", items[index]);
  }
  if (output !== null) yield send(target, "write", output);
  return null;
}

export function* printf(target: Value, args: Value[]): Task {
  if (args.length > 0) yield send(target, "write", yield* formatString(yield* toStr(args[0]), args.slice(1)));
  return null;
}

export function* putc(target: Value, char: Value): Task {
  const string =
    char instanceof RString
      ? char.substring(0, char.byteOffset(1))
      : binaryString(String.fromCharCode((yield* toInt(char)) & 0xff));
  yield send(target, "write", string);
  return char;
}
