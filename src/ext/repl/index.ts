import { standardStream } from "../../core/io/globals.ts";
import { fill, prepareToRead, take } from "../../core/io/input.ts";
import { flushStandardOutput } from "../../core/io/output.ts";
import { type EditorEvent, LineEditor, terminalWidth } from "../../host/line-editor.ts";
import type { RArray } from "../../object/array.ts";
import type { Task } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { parse } from "../../syntax/parse.ts";
import { yieldValue } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";

/** Up to the first Enter, Ctrl-C or Ctrl-D. What was typed ahead of that stays in STDIN, for whoever reads next. */
// oxlint-disable-next-line no-control-regex
const FIRST_KEYS = /^[^\r\n\x03\x04]*(?:\r\n|.)?/s;

function textsOf({ elements }: RArray): string[] {
  return elements.map((string) => (string as RString).text);
}

function* nextEvent(editor: LineEditor): Task<EditorEvent> {
  const input = standardStream(0);
  for (;;) {
    yield* prepareToRead(input);
    if (input.input === "" && !(yield* fill(input))) return { kind: "end" };
    const event = editor.press(take(input, FIRST_KEYS.exec(input.input)![0].length));
    if (event !== null) return event;
  }
}

/** Gives the line, :interrupt or :end. The block gets the text before the cursor, and gives its last word and its completions. */
function* readLine(_self: Value, prompt: RString, history: RArray, complete: RProc | null): Task {
  yield* flushStandardOutput();
  const editor = new LineEditor(prompt.text, textsOf(history).reverse());
  try {
    for (;;) {
      const event = yield* nextEvent(editor);
      if (event.kind !== "complete") return event.kind === "line" ? newString(event.text) : symbol(event.kind);
      const [word, ...candidates] = textsOf((yield yieldValue(complete, newString(event.text))) as RArray);
      event.answer([candidates, word]);
    }
  } finally {
    editor.close();
  }
}

function isUnfinished(_self: Value, source: RString, locals: RArray): boolean {
  const { errors, isContinuable } = parse(Buffer.from(source.bytes, "latin1"), { scopes: [textsOf(locals)] });
  return errors.length > 0 && isContinuable;
}

defineExtension("rutile/repl/terminal", (library) => {
  const terminal = library.module("Rutile::Terminal");
  terminal.singletonMethod("read_line", [param.string, param.array, param.block], readLine);
  terminal.singletonMethod("unfinished?", [param.string, param.array], isUnfinished);
  terminal.singletonMethod("width", [], terminalWidth);
});
